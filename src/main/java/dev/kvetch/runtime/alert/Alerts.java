package dev.kvetch.runtime.alert;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides which incidents are worth interrupting someone for. It belongs to one thread. */
public final class Alerts {
    private record Raised(Cause cause, Severity severity, long crashes) {
        static Raised of(Incident incident) {
            return new Raised(
                    incident.cause(),
                    incident.severity(),
                    incident.details().chapters().stream()
                            .filter(chapter -> chapter.cause() == Cause.UNREACHABLE)
                            .count());
        }
    }

    private final Map<Integer, Raised> raised = new HashMap<>();
    private final Map<Integer, Severity> acknowledged = new HashMap<>();
    private final Map<AlertState.Silenced, Long> silences = new HashMap<>();
    private Set<String> underTest = Set.of();

    public AlertState state() {
        return new AlertState(Map.copyOf(acknowledged), Map.copyOf(silences));
    }

    /** The incidents that need attention and are new, have a new cause, have lost a replica or have grown worse. The worst comes first. */
    public List<Incident> raise(List<Incident> incidents, long now) {
        Set<Integer> known = incidents.stream().map(Incident::id).collect(Collectors.toSet());
        raised.keySet().retainAll(known);
        acknowledged.keySet().retainAll(known);
        silences.values().removeIf(until -> until <= now);
        AlertState state = state();
        List<Incident> due = incidents.stream()
                .filter(incident -> state.needsAttention(incident)
                        && hasChanged(incident)
                        && !underTest.containsAll(incident.sources()))
                .sorted(Incident.MOST_URGENT)
                .toList();
        due.forEach(incident -> raised.put(incident.id(), Raised.of(incident)));
        return due;
    }

    /** These replicas are being loaded on purpose, and their incidents interrupt nobody meanwhile. */
    public void expectLoad(Set<String> replicas) {
        underTest = replicas;
    }

    public void acknowledge(Incident incident) {
        acknowledged.put(incident.id(), incident.severity());
    }

    /** A time in the past ends the silence. */
    public void silence(Incident incident, long until) {
        AlertState.Silenced.of(incident).forEach(silenced -> silences.put(silenced, until));
        silences.values().removeIf(end -> end <= incident.opened());
    }

    private boolean hasChanged(Incident incident) {
        Raised last = raised.get(incident.id());
        return last == null
                || last.cause() != incident.cause()
                || (incident.cause() != Cause.UNREACHABLE && Raised.of(incident).crashes() > last.crashes())
                || incident.severity().compareTo(last.severity()) > 0;
    }
}
