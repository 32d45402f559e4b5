package dev.kvetch.model.text;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Neutral names in place of a site's own, for what leaves it. */
public final class Aliases implements UnaryOperator<String> {
    public static final Aliases NONE = new Aliases(Map.of());
    /** An address that nobody has named, as in a note. */
    private static final String ANY_ADDRESS =
            "\\d{1,3}(?:\\.\\d{1,3}){3}|[a-z][\\w-]*(?:\\.[\\w-]+)*(?=:\\d{2,5}(?![\\w-]))";

    private final Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Pattern names;

    public Aliases(Map<String, String> aliases) {
        byName.putAll(aliases);
        byName.remove("");
        names = Pattern.compile(byName.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(joining("|", "(?i)(?<![\\w-])(?:(", ")(?:\\.[a-z][\\w-]*)*|" + ANY_ADDRESS + ")(?![\\w-])")));
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Replaces whole words only, with any domain after them. */
    @Override
    public String apply(String text) {
        if (isEmpty()) {
            return text;
        }
        return names.matcher(text)
                .replaceAll(found ->
                        found.group(1) == null ? "some-host" : byName.getOrDefault(found.group(1), "some-host"));
    }

    /** For the author, who needs to know which is which. */
    public String key() {
        return byName.entrySet().stream()
                .filter(alias -> alias.getValue().startsWith("target"))
                .map(alias -> alias.getValue() + " is " + alias.getKey())
                .sorted()
                .limit(40)
                .collect(joining(", "));
    }
}
