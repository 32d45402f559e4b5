package dev.kvetch.diagnosis.feature;

import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import java.util.List;
import java.util.Map;

/**
 * The replicas around one replica, as they stand now.
 *
 * @param known the others of its pool that have the same cards
 * @param prefill the prefill nodes before a decode node
 * @param departed those of its pool that have stopped lately
 * @param othersSummarised whether the model has more replicas, which are not diagnosed. The known ones are then the worst.
 */
public record Peers(List<Peer> known, List<Peer> prefill, List<Departure> departed, boolean othersSummarised) {

    /** @param frames those of the last half minute */
    public record Peer(
            String name, WindowStats lately, List<Frame> frames, boolean troubled, Map<String, String> settings) {}

    public record Departure(String name, long time) {}

    public List<Peer> healthy() {
        return known.stream().filter(peer -> !peer.troubled()).toList();
    }
}
