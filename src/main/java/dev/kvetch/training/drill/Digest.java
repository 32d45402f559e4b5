package dev.kvetch.training.drill;

import dev.kvetch.config.file.Home;
import java.nio.file.Path;
import java.util.List;
import okio.ByteString;

/** A fingerprint by which two laptops know the same text or file. */
public final class Digest {
    private Digest() {}

    public static String of(List<String> parts) {
        return ByteString.encodeUtf8(String.join("\n", parts)).sha256().hex().substring(0, 16);
    }

    /** A recording's first scrapes tell it from every other. */
    static String ofStart(Path file) {
        return ByteString.of(Home.Resource.of(file).content()).sha256().hex().substring(0, 16);
    }
}
