package dev.kvetch.ingest.exposition;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A metric name with its labels. Names and label keys are folded, because some collectors turn {@code :} into {@code _} and
 * exporters differ in letter case. Labels with an empty value are left out, as in Prometheus.
 *
 * @param spelling the name as the server wrote it
 */
public record Series(String name, Map<String, String> labels, String spelling) {
    public static String fold(String name) {
        return name.replace(':', '_').toLowerCase(Locale.ROOT);
    }

    /** Empty when the series lacks it. */
    public String label(String foldedKey) {
        return labels.getOrDefault(foldedKey, "");
    }

    /** The value of the first of these labels that the series has. */
    public String firstLabel(List<String> foldedKeys) {
        for (String key : foldedKeys) {
            String value = labels.get(key);
            if (value != null) {
                return value;
            }
        }
        return "";
    }
}
