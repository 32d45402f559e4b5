package dev.kvetch.model.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.regex.Pattern;

/** Text that a server or a file supplied, made safe to show. */
public final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069]+");

    /** The shorter first, which puts vllm-9 before vllm-10. */
    public static final Comparator<String> NAME_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private Text() {}

    /** One line with no control characters, which could steer a terminal, and at most {@code limit} long. */
    public static String line(String text, int limit) {
        String clean = CONTROL.matcher(text).replaceAll(" ").strip();
        return clean.length() <= limit ? clean : clean.substring(0, limit - 1) + "…";
    }

    /** Keeps line breaks and tabs, and drops the other control characters. */
    public static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(found -> found.group().replaceAll("[^\\n\\t]", ""));
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String withoutFullStop(String text) {
        return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
    }

    /** Begins with a capital and ends with one full stop. */
    public static String sentence(String text) {
        return capitalised(withoutFullStop(text)) + ".";
    }

    public static String capitalised(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }

    /** Decodes UTF-8, or UTF-16 as Windows tools write it, and drops a byte order mark. */
    public static String decode(byte[] bytes) {
        String text = new String(bytes, charsetOf(bytes));
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** Tells from the first bytes; UTF-16 without a mark shows by the zero in its first, ASCII, character. */
    public static Charset charsetOf(byte[] head) {
        if (head.length < 2) {
            return UTF_8;
        }
        if ((head[0] == (byte) 0xFF && head[1] == (byte) 0xFE) || (head[0] != 0 && head[1] == 0)) {
            return StandardCharsets.UTF_16LE;
        }
        if ((head[0] == (byte) 0xFE && head[1] == (byte) 0xFF) || (head[0] == 0 && head[1] != 0)) {
            return StandardCharsets.UTF_16BE;
        }
        return UTF_8;
    }
}
