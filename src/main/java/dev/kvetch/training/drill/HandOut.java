package dev.kvetch.training.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.text.Aliases;
import dev.kvetch.model.text.Text;
import dev.kvetch.storage.recording.RecordingWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * A set of drills in one file. After its first line comes a ZIP archive, scrambled with a key that the file itself holds.
 * That keeps the answers from an editor, a search or an unpacker, and shows damage. It is no secret from a programmer.
 *
 * @param name its file's, when it was made
 */
public record HandOut(String name, List<DrillFile> drills) {
    public static final String ENDING = ".drills";
    public static final int MOST_DRILLS = 50;

    private static final String HEAD = "Kvetch drills, version ";
    private static final String FIRST_LINE = HEAD + "1\n";
    private static final int MOST_BYTES = 256 * 1024 * 1024;
    private static final int KEY_BYTES = 16;
    private static final int NONCE_BYTES = 12;

    /** A drill and the text that it was read from, which is empty for a bare recording. */
    public record Source(DrillFile drill, Optional<Home.Resource> text) {}

    public static boolean isOne(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(ENDING);
    }

    /** Numbers the drills in the order given. */
    public static void write(Path file, List<Source> sources) throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            add(zip, "name", nameOf(file).getBytes(UTF_8));
            for (int i = 1; i <= sources.size(); i++) {
                DrillFile drill = sources.get(i - 1).drill();
                if (drill.cut().isPresent()) {
                    add(zip, i + ".jsonl.gz", packed(drill.cut().get()));
                    add(
                            zip,
                            i + ".yaml",
                            Yaml.write(aboutRecording(drill, i + ".jsonl.gz")).getBytes(UTF_8));
                } else {
                    add(
                            zip,
                            i + ".yaml",
                            sources.get(i - 1).text().orElseThrow().content());
                }
                if (archive.size() > MOST_BYTES) {
                    throw new ConfigException("a hand-out holds 256 MiB at most; cut its recordings shorter");
                }
            }
        }
        byte[] secret = new byte[KEY_BYTES + NONCE_BYTES];
        new SecureRandom().nextBytes(secret);
        byte[] scrambled = scramble(Cipher.ENCRYPT_MODE, secret, archive.toByteArray(), file);
        AtomicFile.write(file, out -> {
            out.write(FIRST_LINE.getBytes(UTF_8));
            out.write(secret);
            out.write(scrambled);
        });
    }

    /**
     * Its recordings are unpacked into the folder for temporary files, and go when Kvetch ends.
     *
     * @throws ConfigException when the file is none, or is damaged
     */
    public static HandOut read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String first = new String(in.readNBytes(FIRST_LINE.length()), UTF_8);
            if (!first.equals(FIRST_LINE) || Files.size(file) > 2L * MOST_BYTES) {
                throw new ConfigException(file
                        + (first.matches("(?s)" + HEAD + "[2-9].*")
                                ? " was made by a later Kvetch"
                                : " is not a hand-out of drills, or is damaged"));
            }
            byte[] secret = Arrays.copyOf(in.readNBytes(KEY_BYTES + NONCE_BYTES), KEY_BYTES + NONCE_BYTES);
            return unpack(
                    new ZipInputStream(
                            new ByteArrayInputStream(scramble(Cipher.DECRYPT_MODE, secret, in.readAllBytes(), file))),
                    Digest.of(List.of(HexFormat.of().formatHex(secret))));
        } catch (IOException unreadable) {
            throw new ConfigException(file + ": " + ConfigException.reason(unreadable), unreadable);
        }
    }

    private static HandOut unpack(ZipInputStream zip, String id) throws IOException {
        Path folder = Files.createTempDirectory("kvetch-drills");
        folder.toFile().deleteOnExit();
        String name = "";
        List<DrillFile> drills = new ArrayList<>();
        int room = MOST_BYTES;
        for (ZipEntry entry = zip.getNextEntry();
                entry != null && drills.size() < MOST_DRILLS;
                entry = zip.getNextEntry()) {
            byte[] content = zip.readNBytes(room);
            room -= content.length;
            // The entries' own names are never used as paths.
            int number = drills.size() + 1;
            if (entry.getName().equals("name")) {
                name = Text.line(new String(content, UTF_8), 40);
            } else if (entry.getName().endsWith(".gz")) {
                Files.write(folder.resolve(number + ".jsonl.gz"), content)
                        .toFile()
                        .deleteOnExit();
            } else {
                DrillFile drill = DrillFile.of(new Home.Resource(
                        "drill", folder.resolve(number + ".yaml").toString(), content));
                drills.add(drill.as(id + "-" + number, name + " " + number, drill.seed()));
            }
        }
        return new HandOut(name, List.copyOf(drills));
    }

    private static Map<String, Object> aboutRecording(DrillFile drill, String recording) {
        Map<String, Object> about = new LinkedHashMap<>();
        about.put("recording", recording);
        drill.causes()
                .ifPresent(causes -> about.put(
                        "causes",
                        causes.isEmpty()
                                ? "none"
                                : causes.stream().map(Cause::id).toList()));
        about.put("briefing", drill.words().briefing());
        about.put("hints", drill.words().hints());
        about.put("debrief", drill.words().debrief());
        return about;
    }

    private static byte[] packed(Cut cut) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RecordingWriter writer = new RecordingWriter(bytes, true, Aliases.NONE)) {
            cut.read(writer::write);
        }
        return bytes.toByteArray();
    }

    private static void add(ZipOutputStream zip, String name, byte[] content) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(content);
    }

    public static String nameOf(Path file) {
        return Text.line(String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", ""), 40);
    }

    private static byte[] scramble(int mode, byte[] secret, byte[] bytes, Path file) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    new SecretKeySpec(secret, 0, KEY_BYTES, "AES"),
                    new GCMParameterSpec(128, secret, KEY_BYTES, NONCE_BYTES));
            return cipher.doFinal(bytes);
        } catch (GeneralSecurityException | ProviderException damaged) {
            throw new ConfigException(file + " is damaged; copy it again", damaged);
        }
    }
}
