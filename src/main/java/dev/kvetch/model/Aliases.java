package dev.kvetch.model;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Neutral names in place of a site's own, for what leaves it. */
public final class Aliases implements UnaryOperator<String> {
    public static final Aliases NONE = new Aliases(Map.of());

    private final Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Pattern names;

    public Aliases(Map<String, String> aliases) {
        byName.putAll(aliases);
        byName.remove("");
        names = Pattern.compile(byName.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(joining("|", "(?i)(?<![\\w-])(?:", ")(?![\\w-])")));
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Replaces whole words only. */
    @Override
    public String apply(String text) {
        return isEmpty() ? text : names.matcher(text).replaceAll(found -> byName.getOrDefault(found.group(), "hidden"));
    }
}
