package dev.kvetch.sim;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.file.Yaml;

/**
 * The parts that a fleet has besides plain replicas.
 *
 * @param router whether requests pass an endpoint picker, which has a queue and metrics of its own
 * @param prefill how many of the replicas, counted from the first, only prefill
 * @param ranks the data-parallel engines behind each replica's address
 */
public record Layout(boolean router, int prefill, int ranks) {
    private static final int MOST_RANKS = 8;

    static Layout read(Yaml yaml, int replicas) {
        return new Layout(
                yaml.flag("router"),
                yaml.get("prefill-replicas", text -> prefillReplicas(text, replicas))
                        .orElse(0),
                yaml.get("ranks", text -> Quantities.whole(text, 1, MOST_RANKS)).orElse(1));
    }

    /** Whether prefill and decode run on separate replicas. */
    public boolean split() {
        return prefill > 0;
    }

    public boolean onlyPrefills(int replica) {
        return replica < prefill;
    }

    private static int prefillReplicas(String text, int replicas) {
        int count = Quantities.whole(text, 0, Scenario.MOST_REPLICAS);
        if (count >= replicas) {
            throw new ConfigException("prefill-replicas must be less than replicas, so that one is left to decode");
        }
        return count;
    }
}
