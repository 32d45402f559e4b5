package dev.kvetch.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.codec.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import tools.jackson.core.JacksonException;

/** Compression for what is stored. Its checksum also finds the damage that SQLite cannot see. */
final class Packed {
    private Packed() {}

    static byte[] of(Record value) {
        return of(Stored.text(value).getBytes(UTF_8));
    }

    static byte[] of(byte[] plain) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream(plain.length / 2);
        try (OutputStream out = new DeflaterOutputStream(packed)) {
            out.write(plain);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return packed.toByteArray();
    }

    static byte[] bytes(byte[] packed) {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            return in.readAllBytes();
        } catch (IOException broken) {
            throw new Damaged(broken);
        }
    }

    static <T extends Record> T read(byte[] packed, Class<T> type) {
        try {
            return Stored.read(new String(bytes(packed), UTF_8), type);
        } catch (JacksonException broken) {
            throw new Damaged(broken);
        }
    }
}
