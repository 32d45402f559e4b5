package dev.kvetch.config.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Replaces a file so that a crash or a full disk leaves either the old one or the new one, whole. */
public final class AtomicFile {
    private AtomicFile() {}

    /** For a file that may hold a webhook's URL: a new one can be read by its owner alone. */
    public static void writePrivately(Path file, String text) {
        write(file, out -> out.write(text.getBytes(UTF_8)), true);
    }

    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    public static void write(Path file, String text) {
        write(file, out -> out.write(text.getBytes(UTF_8)));
    }

    public static void write(Path file, Content content) {
        write(file, content, false);
    }

    private static void write(Path file, Content content, boolean privately) {
        try {
            boolean exists = Files.exists(file);
            // Through a link, so that the link stays one.
            Path target = exists ? file.toRealPath() : file.toAbsolutePath();
            Path folder = Files.createDirectories(requireNonNull(target.getParent()));

            Path draft = privately
                    ? Files.createTempFile(folder, ".kvetch", ".tmp")
                    : Files.createFile(folder.resolve(".kvetch-" + UUID.randomUUID() + ".tmp"));
            try {
                try (OutputStream out = Files.newOutputStream(draft)) {
                    content.writeTo(out);
                } catch (UncheckedIOException failed) {
                    throw requireNonNull(failed.getCause());
                }
                try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                    channel.force(true);
                }
                if (exists && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
                }
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException failed) {
            throw new ConfigException("cannot save " + file + ": " + ConfigException.reason(failed), failed);
        }
    }
}
