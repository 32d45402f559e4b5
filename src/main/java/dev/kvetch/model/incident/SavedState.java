package dev.kvetch.model.incident;

import java.util.List;
import java.util.Set;

/**
 * What Kvetch keeps for its next start, besides history. It is stored in one piece, so that an alert never counts as
 * raised without being in the outboxes.
 *
 * @param site its name; may be empty
 * @param origins a digest of each target's address, by which a site without a name is known again
 */
public record SavedState(String site, Set<String> origins, SavedAlerts alerts, List<Outbox> outboxes) {
    public static final SavedState NONE = new SavedState("", Set.of(), SavedAlerts.NONE, List.of());

    public boolean isEmpty() {
        return alerts.isEmpty() && outboxes.stream().allMatch(Outbox::isEmpty);
    }
}
