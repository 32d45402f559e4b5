package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.Profile;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a Prometheus held when it was last looked at, and which of that is read in full.
 *
 * @param detailed the engines that are read in full; the others are summarised
 * @param exporters those of the detailed engines' GPUs
 */
record Survey(
        long time,
        FleetQueries queries,
        Map<Instance, Profile> engines,
        Set<Instance> detailed,
        Set<Instance> exporters) {

    /** Those whose scrapes are read. */
    List<Instance> wanted() {
        return Stream.concat(detailed.stream(), exporters.stream()).distinct().toList();
    }

    boolean holds(Instance instance) {
        return engines.containsKey(instance) || exporters.contains(instance);
    }
}
