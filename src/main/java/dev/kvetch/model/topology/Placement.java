package dev.kvetch.model.topology;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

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

    /** The names of the labels, and then of the settings, by which some of them differ. */
    public static List<String> distinguishing(List<Placement> all) {
        return Stream.<Function<Placement, Map<String, String>>>of(Placement::labels, Placement::settings)
                .flatMap(part -> all.stream()
                        .flatMap(one -> part.apply(one).keySet().stream())
                        .distinct()
                        .sorted())
                .distinct()
                .filter(name -> all.stream()
                                .flatMap(one -> one.labelOrSetting(name).stream())
                                .distinct()
                                .limit(2)
                                .count()
                        > 1)
                .toList();
    }

    public Optional<String> labelOrSetting(String name) {
        return label(name).or(() -> Optional.ofNullable(settings.get(name)));
    }

    public Optional<String> label(String name) {
        return Optional.ofNullable(labels.get(name));
    }
}
