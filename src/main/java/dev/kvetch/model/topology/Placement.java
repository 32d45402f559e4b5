package dev.kvetch.model.topology;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Where a replica stands in its deployment, and how it is set up.
 *
 * @param rankOf for a data-parallel rank, the replica that it is a part of
 * @param labels where it runs, such as {@link #HOST} and {@link #ZONE}
 * @param settings what a rollout can change, such as its image or a flag. Names and values are as the operator reads them.
 */
public record Placement(Role role, Optional<String> rankOf, Map<String, String> labels, Map<String, String> settings) {
    public static final String HOST = "host";
    public static final String ZONE = "zone";
    /** The operator's own name for its pool, or its workload's. */
    public static final String POOL = "pool";
    /** Its cards and their number, such as "2 × NVIDIA L4". */
    public static final String SIZE = "size";

    /** The name of its cards as the site states it, for their price where no exporter names them. */
    public static final String CARD = "card";

    /** Its batch cap as the site or its arguments state it, for an engine that does not report it. */
    public static final String MAX_BATCH = "max-batch";

    /** The setting that names its container's image. */
    public static final String IMAGE = "image";

    public static final Placement UNKNOWN = new Placement(Role.BOTH, Optional.empty(), Map.of(), Map.of());

    /** The names of the settings that both have, with different values. */
    public static List<String> differences(Map<String, String> some, Map<String, String> others) {
        return some.keySet().stream()
                .filter(name -> others.containsKey(name) && !Objects.equals(some.get(name), others.get(name)))
                .sorted()
                .toList();
    }

    public Optional<String> label(String name) {
        return Optional.ofNullable(labels.get(name));
    }
}
