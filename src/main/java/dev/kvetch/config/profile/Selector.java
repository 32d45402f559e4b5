package dev.kvetch.config.profile;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks series as PromQL does, by name and labels. A {@code *} in the name stands for any text. */
public final class Selector {
    /** {@code pattern} is null for a plain comparison. */
    record Condition(
            String label,
            String operator,
            String value,
            @Nullable Pattern pattern) {
        boolean holds(Map<String, String> labels) {
            String actual = labels.getOrDefault(fold(label), "");
            boolean equal = pattern == null
                    ? actual.equals(value)
                    : pattern.matcher(actual).matches();
            return equal != operator.startsWith("!");
        }
    }

    private final String name;
    private final @Nullable Pattern wildcard;
    /** What stands before the first wildcard. */
    private final String stem;

    private final List<Condition> conditions;

    Selector(String name, List<Condition> conditions) {
        this.name = fold(name);
        this.wildcard = name.contains("*") ? Pattern.compile(this.name.replace("*", ".*")) : null;
        this.stem = this.name.substring(0, Math.max(0, this.name.indexOf('*')));
        this.conditions = conditions;
    }

    /** The same folding as the parser's, which this package may not import. */
    static String fold(String name) {
        return name.replace(':', '_').toLowerCase(Locale.ROOT);
    }

    public String name() {
        return name;
    }

    public Selector withSuffix(String suffix) {
        return new Selector(name + suffix, conditions);
    }

    public boolean hasWildcard() {
        return wildcard != null;
    }

    public boolean matchesName(String foldedName) {
        return wildcard == null
                ? name.equals(foldedName)
                : foldedName.startsWith(stem) && wildcard.matcher(foldedName).matches();
    }

    public boolean matches(String foldedName, Map<String, String> labels) {
        return matchesName(foldedName)
                && (conditions.isEmpty() || conditions.stream().allMatch(condition -> condition.holds(labels)));
    }

    public boolean mentions(String foldedLabel) {
        return conditions.stream().anyMatch(condition -> fold(condition.label()).equals(foldedLabel));
    }

    /** The label conditions as PromQL. */
    public List<String> conditions() {
        return conditions.stream()
                .map(condition -> condition.label() + condition.operator() + '"' + condition.value() + '"')
                .toList();
    }
}
