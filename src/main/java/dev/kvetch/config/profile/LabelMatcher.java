package dev.kvetch.config.profile;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One condition of a PromQL selector. Queries are built from these, never from the text that was typed. */
public record LabelMatcher(String label, String operator, String value) {
    private static final Pattern ONE = Pattern.compile(
            "\\G\\s*([A-Za-z_]\\w*)\\s*(=~|!~|!=|=)\\s*(?:\"((?:[^\"\\\\]|\\\\.)*+)\"|'((?:[^'\\\\]|\\\\.)*+)'|([^,\"'{}]*[^,\"'{}\\s]))\\s*(?:,|$)",
            Pattern.DOTALL);

    /** Such as {@code {job="vllm", namespace=~"llm-.*"}}. Braces and quotes may be left out. */
    public static List<LabelMatcher> parse(String typed) {
        String text = typed.strip().replaceFirst("(?s)^\\{(.*)}$", "$1").strip();
        List<LabelMatcher> matchers = new ArrayList<>();
        int end = 0;
        for (Matcher match = ONE.matcher(text); match.find(); end = match.end()) {
            String quoted = match.group(3) != null ? match.group(3) : match.group(4);
            matchers.add(new LabelMatcher(
                    match.group(1), match.group(2), quoted == null ? match.group(5) : unescaped(quoted)));
        }
        if (end < text.length()) {
            throw new ConfigException(
                    "\"" + Text.line(typed, 60) + "\" is not a selector, such as job=\"vllm\",namespace=~\"llm-.*\"");
        }
        return matchers;
    }

    /** Matches these values and no other, whatever characters they hold. */
    public static LabelMatcher anyOf(String label, Collection<String> values) {
        return new LabelMatcher(
                label, "=~", values.stream().map(LabelMatcher::literal).collect(joining("|")));
    }

    public static String selector(Stream<LabelMatcher> matchers) {
        return matchers.map(one -> one.label + one.operator + quoted(one.value)).collect(joining(",", "{", "}"));
    }

    /** As PromQL and the text format both write a value. */
    public static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    /** Also lets through the series that lack the label. */
    public LabelMatcher orAbsent() {
        if (operator.startsWith("!")) {
            return this;
        }
        return new LabelMatcher(label, "=~", (operator.equals("=") ? literal(value) : "(" + value + ")") + "|");
    }

    private static String literal(String text) {
        return text.replaceAll("[\\\\.+*?()|\\[\\]{}^$]", "\\\\$0");
    }

    private static String unescaped(String quoted) {
        return Pattern.compile("\\\\([\\\\\"'n])")
                .matcher(quoted)
                .replaceAll(escape -> escape.group(1).equals("n") ? "\n" : Matcher.quoteReplacement(escape.group(1)));
    }
}
