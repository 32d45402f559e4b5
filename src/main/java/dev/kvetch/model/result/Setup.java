package dev.kvetch.model.result;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What was under load, as the engines and their exporters told it.
 *
 * @param replicas how many engines were watched; 0 when none was
 * @param facts the settings, and {@link #ENGINE}, {@link #VERSION} and {@link #GPU}
 */
public record Setup(int replicas, Map<String, String> facts) {
    public static final String ENGINE = "Engine";
    public static final String VERSION = "Version";
    public static final String GPU = "GPU";

    /** The facts that are no settings. */
    public static final List<String> IDENTITY = List.of(ENGINE, VERSION, GPU);

    public static final Setup UNKNOWN = new Setup(0, Map.of());

    /** Where the replicas differ, each value is given. */
    public static Setup of(List<Map<String, String>> replicas) {
        Map<String, Set<String>> values = new TreeMap<>();
        replicas.forEach(facts -> facts.forEach((name, value) ->
                values.computeIfAbsent(name, unused -> new TreeSet<>()).add(value)));
        Map<String, String> facts = new TreeMap<>();
        values.forEach((name, all) -> facts.put(name, String.join(" and ", all)));
        return new Setup(replicas.size(), Collections.unmodifiableMap(facts));
    }
}
