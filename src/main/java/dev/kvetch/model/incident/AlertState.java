package dev.kvetch.model.incident;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Severity;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * What operators have said about alerts.
 *
 * @param acknowledged by incident id, the worst severity that it had reached when it was acknowledged
 * @param silences when each ends
 */
public record AlertState(Map<Integer, Severity> acknowledged, Map<Silenced, Long> silences) {
    public static final AlertState NONE = new AlertState(Map.of(), Map.of());

    /** A silence covers one cause on one source, in later incidents too. */
    public record Silenced(String source, Cause cause) {
        public static List<Silenced> of(Incident incident) {
            return incident.sources().stream()
                    .map(source -> new Silenced(source, incident.cause()))
                    .toList();
        }
    }

    public boolean needsAttention(Incident incident) {
        return incident.open()
                && incident.currentSeverity() != Severity.INFO
                && !isAcknowledged(incident)
                && silencedUntil(incident).isEmpty();
    }

    /** An acknowledgement holds until the incident grows worse than it has been. */
    public boolean isAcknowledged(Incident incident) {
        Severity seen = acknowledged.get(incident.id());
        return seen != null && incident.severity().compareTo(seen) <= 0;
    }

    public OptionalLong silencedUntil(Incident incident) {
        List<Silenced> needed = Silenced.of(incident);
        return silences.keySet().containsAll(needed)
                ? needed.stream()
                        .mapToLong(one -> silences.getOrDefault(one, 0L))
                        .min()
                : OptionalLong.empty();
    }
}
