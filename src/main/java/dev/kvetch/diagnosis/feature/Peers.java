package dev.kvetch.diagnosis.feature;

import dev.kvetch.model.kpi.WindowStats;
import java.util.List;

/**
 * The other replicas of the same model, as they stand now.
 *
 * @param othersSummarised whether the model has more replicas, which are not diagnosed. The known ones are then the worst.
 */
public record Peers(List<Peer> known, boolean othersSummarised) {
    public record Peer(String name, WindowStats lately, boolean troubled) {}

    public List<Peer> healthy() {
        return known.stream().filter(peer -> !peer.troubled()).toList();
    }
}
