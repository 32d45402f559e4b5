package dev.kvetch.model.kpi;

import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The conditions that pick a target's series out of all that a Prometheus holds, as PromQL writes them between braces.
 *
 * @param own picks this target's alone
 * @param group picks those of every target that is watched with it
 */
public record StoredLabels(String own, String group) {
    /** For a target that is not read through a Prometheus. */
    public static final StoredLabels NONE = new StoredLabels("", "");

    private static final Pattern STRING_OR_NAME =
            Pattern.compile("\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\"|([A-Za-z_:][\\w:]*)(\\{?)");

    public boolean isPresent() {
        return !own.isEmpty();
    }

    /** Adds the conditions wherever the query names one of these series. */
    static String narrowed(String promql, Collection<String> series, String conditions) {
        return STRING_OR_NAME.matcher(promql).replaceAll(found -> {
            if (conditions.isEmpty() || found.group(1) == null || !series.contains(found.group(1))) {
                return "$0";
            }
            return "$1{" + Matcher.quoteReplacement(conditions)
                    + (found.group(2).isEmpty() ? "}" : ",");
        });
    }
}
