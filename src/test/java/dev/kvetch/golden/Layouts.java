package dev.kvetch.golden;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays output out so that a diff of it can be read. What is left out for its bulk still counts, through a digest. */
final class Layouts {
    private static final int JSON_WIDTH = 240;
    private static final int EXCERPT_WIDTH = 1200;
    private static final Pattern SVG = Pattern.compile("(?s)<svg.*?</svg>");
    private static final Pattern SVG_TEXT = Pattern.compile("<(?:text|title)[^>]*>([^<]*)");
    private static final Pattern STYLE = Pattern.compile("(?s)<style>.*?</style>");

    private Layouts() {}

    /** Only line breaks and indents are added to lines of JSON, so that numbers and escapes stay as they were printed. */
    static String json(String text) {
        return Stream.of(text.split("\n", -1))
                .map(line -> line.startsWith("{\"") && line.endsWith("}") ? fold(line, "") : line)
                .collect(Collectors.joining("\n"));
    }

    private static String fold(String member, String indent) {
        if (member.length() <= JSON_WIDTH) {
            return member;
        }
        StringBuilder folded = new StringBuilder();
        String inner = indent + " ";
        boolean quoted = false;
        int depth = 0;
        int start = 0;
        for (int i = 0; i < member.length(); i++) {
            char c = member.charAt(i);
            if (c == '\\') {
                i++;
            } else if (c == '"') {
                quoted = !quoted;
            } else if (!quoted && (c == '{' || c == '[') && ++depth == 1) {
                folded.append(member, 0, i + 1).append('\n').append(inner);
                start = i + 1;
            } else if (!quoted && c == ',' && depth == 1) {
                folded.append(fold(member.substring(start, i), inner))
                        .append(",\n")
                        .append(inner);
                start = i + 1;
            } else if (!quoted && (c == '}' || c == ']') && --depth == 0) {
                folded.append(fold(member.substring(start, i), inner))
                        .append('\n')
                        .append(indent);
                start = i;
            }
        }
        return folded.append(member.substring(start)).toString();
    }

    /** A chart becomes its words and a digest, and the style sheet a digest. */
    static String html(String page) {
        String plain = STYLE.matcher(page).replaceAll(style -> "[style " + digest(style.group()) + "]");
        return SVG.matcher(plain)
                .replaceAll(svg -> Matcher.quoteReplacement("[svg " + digest(svg.group()) + ": "
                        + SVG_TEXT.matcher(svg.group())
                                .results()
                                .map(text -> text.group(1))
                                .collect(Collectors.joining(" | "))
                        + "]"));
    }

    /** The start of the first two lines, the middle one and the last, with a digest of them all. */
    static String excerpt(String text) {
        List<String> lines = text.lines().toList();
        String shown = IntStream.of(0, 1, lines.size() / 2, lines.size() - 1)
                .filter(i -> i >= 0 && i < lines.size())
                .distinct()
                .mapToObj(i -> lines.get(i)
                                .substring(
                                        0, Math.min(EXCERPT_WIDTH, lines.get(i).length())) + "\n")
                .collect(Collectors.joining());
        return shown + "[of " + lines.size() + " lines, " + digest(text) + "]\n";
    }

    static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 8);
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
