package dev.kvetch.storage.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.StoredRecord;
import java.io.ByteArrayOutputStream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Compression for what is stored. Its checksum also finds the damage that SQLite cannot see. */
final class Compression {
    private static final byte[] NOTHING = {};

    private Compression() {}

    static byte[] of(StoredRecord value) {
        return of(value, NOTHING);
    }

    /** @param like a text that it resembles, and that must be given again to read it; may be empty */
    static byte[] of(StoredRecord value, byte[] like) {
        return deflate(FormatJson.text(value).getBytes(UTF_8), like);
    }

    static byte[] of(byte[] plain) {
        return deflate(plain, NOTHING);
    }

    static byte[] bytes(byte[] packed) {
        return inflate(packed, NOTHING);
    }

    static <T extends StoredRecord> T read(byte[] packed, Class<T> type) {
        return read(packed, NOTHING, type);
    }

    static <T extends StoredRecord> T read(byte[] packed, byte[] like, Class<T> type) {
        return FormatJson.read(new String(inflate(packed, like), UTF_8), type);
    }

    private static byte[] deflate(byte[] plain, byte[] like) {
        Deflater deflater = new Deflater();
        try {
            if (like.length > 0) {
                deflater.setDictionary(like);
            }
            deflater.setInput(plain);
            deflater.finish();
            ByteArrayOutputStream packed = new ByteArrayOutputStream(plain.length / 2);
            for (byte[] part = new byte[4096]; !deflater.finished(); ) {
                packed.write(part, 0, deflater.deflate(part));
            }
            return packed.toByteArray();
        } finally {
            deflater.end();
        }
    }

    static byte[] inflate(byte[] packed, byte[] like) {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(packed);
            ByteArrayOutputStream plain = new ByteArrayOutputStream(3 * packed.length);
            for (byte[] part = new byte[4096]; !inflater.finished(); ) {
                int length = inflater.inflate(part);
                plain.write(part, 0, length);
                if (length == 0 && inflater.needsDictionary()) {
                    inflater.setDictionary(like);
                } else if (length == 0 && !inflater.finished()) {
                    throw new IllegalArgumentException("a row that is cut off");
                }
            }
            return plain.toByteArray();
        } catch (DataFormatException broken) {
            throw new IllegalArgumentException(broken);
        } finally {
            inflater.end();
        }
    }
}
