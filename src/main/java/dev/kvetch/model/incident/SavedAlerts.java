package dev.kvetch.model.incident;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Severity;
import java.util.List;
import java.util.Map;

/**
 * All that the next start needs in order to go on with the same incidents, and to page nobody twice.
 *
 * @param time when this was last known to hold
 * @param open each as it was at its worst
 * @param raised what was last told about each incident, by its id
 */
public record SavedAlerts(long time, List<Incident> open, Map<String, Raised> raised, AlertState state) {
    public static final SavedAlerts NONE = new SavedAlerts(0, List.of(), Map.of(), AlertState.NONE);

    /**
     * @param crashes how often its replicas had stopped answering
     * @param spreadAt as in {@link Details}
     * @param silenced whether a silence has covered it since
     */
    public record Raised(
            Cause cause, Severity severity, long crashes, long spreadAt, boolean acknowledged, boolean silenced) {
        public Raised underSilence() {
            return new Raised(cause, severity, crashes, spreadAt, acknowledged, true);
        }
    }

    public boolean isEmpty() {
        return open.isEmpty() && state.all().isEmpty();
    }
}
