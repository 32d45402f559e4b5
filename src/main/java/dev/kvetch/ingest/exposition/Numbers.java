package dev.kvetch.ingest.exposition;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Numbers as exporters write them, which is not quite as Java reads them. */
public final class Numbers {
    private static final int EXACT_DIGITS = 15;
    private static final int LONGEST = 400;

    private Numbers() {}

    /** NaN when the text is no number. */
    public static double parseOrNaN(String text) {
        // A label that a series lacks is the usual case, and an exception for each would cost more than all the rest.
        if (text.isEmpty()) {
            return Double.NaN;
        }
        byte[] bytes = text.getBytes(UTF_8);
        try {
            return parse(bytes, 0, bytes.length);
        } catch (NumberFormatException notANumber) {
            return Double.NaN;
        }
    }

    /** Most values are short decimals. Their digits and a power of ten are both exact, and so is the quotient. NaN for any other. */
    static double shortDecimal(byte[] text, int from, int to) {

        long digits = 0;
        double divisor = 0;
        int at = from;
        for (; at < to && to - from <= EXACT_DIGITS; at++) {
            byte b = text[at];
            if (b >= '0' && b <= '9') {
                digits = digits * 10 + (b - '0');
                divisor *= 10;
            } else if (b == '.' && divisor == 0 && at > from) {
                divisor = 1;
            } else {
                break;
            }
        }
        if (at < to || to == from) {
            return Double.NaN;
        }
        return divisor == 0 ? (double) digits : digits / divisor;
    }

    static double parse(byte[] text, int from, int to) {
        double plain = shortDecimal(text, from, to);
        if (!Double.isNaN(plain)) {
            return plain;
        }
        if (to - from > LONGEST) {
            throw new NumberFormatException("too long");
        }
        String written = new String(text, from, to - from, StandardCharsets.ISO_8859_1);
        // Sums have seventeen digits, which Java's own parser takes ten times as long over.
        if (isDecimal(text, from, to)) {
            return tools.jackson.core.io.NumberInput.parseDouble(written, true);
        }
        String word = written.toLowerCase(Locale.ROOT);
        return switch (word) {
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            case "nan", "+nan", "-nan" -> Double.NaN;
            default -> {
                // Java would also take "1f", "1d" and hexadecimal.
                if (word.endsWith("f") || word.endsWith("d") || word.contains("x")) {
                    throw new NumberFormatException(word);
                }
                yield Double.parseDouble(word);
            }
        };
    }

    private static boolean isDecimal(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if ((text[at] < '0' || text[at] > '9') && (at == from || ".e+-".indexOf(text[at]) < 0)) {
                return false;
            }
        }
        return to > from;
    }
}
