package dev.kvetch.runtime.alert;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.status.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Decides which incidents are worth interrupting someone for. It belongs to one thread. */
public final class Alerts {
    private record Subject(String source, Cause cause) {}

    private final Map<Integer, Incident.Verdict> told = new HashMap<>();
    private final Map<Integer, Severity> acknowledged = new HashMap<>();
    private final Map<Subject, Long> silencedUntil = new HashMap<>();

    private Predicate<String> underTest = replica -> false;

    /** The open incidents that are new, have a new cause or have grown worse, and are neither silenced nor acknowledged. */
    public List<Incident> news(Snapshot snapshot) {
        Set<Integer> known = snapshot.incidents().stream().map(Incident::id).collect(Collectors.toSet());
        told.keySet().retainAll(known);
        acknowledged.keySet().retainAll(known);
        silencedUntil.values().removeIf(until -> until <= snapshot.time());
        List<Incident> news = new ArrayList<>();
        for (Incident incident : snapshot.openIncidents()) {
            Incident.Verdict last = told.get(incident.id());
            boolean changed = last == null
                    || last.cause() != incident.cause()
                    || incident.severity().compareTo(last.severity()) > 0;
            if (changed
                    && needsAttention(incident)
                    && !incident.sources().stream().allMatch(underTest)) {
                told.put(incident.id(), new Incident.Verdict(snapshot.time(), incident.cause(), incident.severity()));
                news.add(incident);
            }
        }
        return news;
    }

    /** These replicas are being loaded on purpose, and their incidents interrupt nobody meanwhile. */
    public void expectTrouble(Predicate<String> replicas) {
        underTest = replicas;
    }

    public boolean needsAttention(Incident incident) {
        return incident.open()
                && incident.currentSeverity() != Severity.INFO
                && !isAcknowledged(incident)
                && silencedUntil(incident).isEmpty();
    }

    /** It holds until the incident grows worse than it has been. */
    public void acknowledge(Incident incident) {
        acknowledged.put(incident.id(), incident.severity());
    }

    public boolean isAcknowledged(Incident incident) {
        Severity seen = acknowledged.get(incident.id());
        return seen != null && incident.severity().compareTo(seen) <= 0;
    }

    /** Covers this cause on these sources, in later incidents too. A time in the past ends the silence. */
    public void silence(Incident incident, long until) {
        incident.sources().forEach(source -> silencedUntil.put(new Subject(source, incident.cause()), until));
        silencedUntil.values().removeIf(end -> end <= incident.opened());
    }

    public OptionalLong silencedUntil(Incident incident) {
        List<Subject> subjects = incident.sources().stream()
                .map(source -> new Subject(source, incident.cause()))
                .toList();
        return silencedUntil.keySet().containsAll(subjects)
                ? subjects.stream()
                        .mapToLong(subject -> silencedUntil.getOrDefault(subject, 0L))
                        .min()
                : OptionalLong.empty();
    }
}
