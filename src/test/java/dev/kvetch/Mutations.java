package dev.kvetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Random;

/** Damages real input at random, as a bad link or a bad server might. */
public final class Mutations {
    private static final List<String> TOKENS = List.of(
            "\n",
            "\"",
            "{",
            "}",
            "[",
            "null",
            "-",
            "NaN",
            "+Inf",
            "1e308",
            "0",
            "\\",
            ",",
            ":",
            " ",
            "9999999999999999999999");

    private Mutations() {}

    public static byte[] of(byte[] original, Random random) {
        byte[] bytes = original;
        for (int edits = 1 + random.nextInt(6); edits > 0 && bytes.length > 0; edits--) {
            int at = random.nextInt(bytes.length);
            int resume = random.nextInt(20) == 0
                    ? random.nextInt(bytes.length)
                    : Math.min(bytes.length, at + random.nextInt(4));
            ByteArrayOutputStream edited = new ByteArrayOutputStream();
            edited.write(bytes, 0, at);
            edited.writeBytes(
                    random.nextInt(4) == 0
                            ? new byte[] {(byte) random.nextInt()}
                            : TOKENS.get(random.nextInt(TOKENS.size())).getBytes(UTF_8));
            edited.write(bytes, resume, bytes.length - resume);
            bytes = edited.toByteArray();
        }
        return bytes;
    }
}
