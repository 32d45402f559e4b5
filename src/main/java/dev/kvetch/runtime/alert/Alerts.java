package dev.kvetch.runtime.alert;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.incident.Silence;
import dev.kvetch.model.kpi.Severity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Decides what those on call are told about each incident, and when. It belongs to one thread. */
public final class Alerts {
    public static final int MOST_SILENCES = 200;

    /** Replicas often stop one after another, and each should not be a page. */
    private static final long SPREAD_TOLD_AFTER_MILLIS = 30_000;

    private final Map<String, SavedAlerts.Raised> raised = new HashMap<>();
    /** Those that have been raised, as they last stood. */
    private final Map<String, Incident> told = new HashMap<>();

    private final List<Silence> silences = new ArrayList<>();
    private Map<String, String> models = Map.of();
    private Set<String> underTest = Set.of();

    public void resume(SavedAlerts saved) {
        raised.putAll(saved.raised());
        saved.open().forEach(incident -> told.put(incident.key(), incident));
        told.keySet().retainAll(raised.keySet());
        silences.addAll(saved.state().all());
        models = saved.state().models();
    }

    public AlertState state(long now) {
        return new AlertState(
                silences.stream().filter(silence -> silence.isOn(now)).toList(),
                silences.stream().filter(silence -> silence.span().from() > now).toList(),
                models);
    }

    /** @param open as they were at their worst */
    public SavedAlerts saved(List<Incident> open, long now) {
        return new SavedAlerts(now, open, Map.copyOf(raised), state(now));
    }

    /**
     * What has become due since the last call. Of the incidents that need attention, the worst comes first.
     *
     * @param watched gives each replica and target with its model, which is an empty text when it has not said
     */
    public List<Alert> raise(List<Incident> incidents, Supplier<Map<String, String>> watched, long now) {
        silences.removeIf(silence -> silence.span().to() <= now);
        List<Alert> due = new ArrayList<>(resolved(incidents, watched, now));
        List<Incident> open = incidents.stream()
                .filter(Incident::open)
                .sorted(Incident.MOST_URGENT)
                .toList();
        learnModels(open, watched);
        AlertState state = state(now);
        for (Incident incident : open) {
            occasion(incident, state, now).ifPresent(kind -> {
                due.add(new Alert(kind, now, incident, state.modelsOf(incident)));
                raised.put(incident.key(), standing(incident));
            });
            if (raised.containsKey(incident.key())) {
                told.put(incident.key(), incident);
            }
            if (!state.silencing(incident).isEmpty()) {
                raised.computeIfPresent(incident.key(), (key, last) -> last.underSilence());
            }
        }
        return due;
    }

    /** These replicas are being loaded on purpose, and their incidents interrupt nobody meanwhile. */
    public void expectLoad(Set<String> replicas) {
        underTest = replicas;
    }

    /** The same silence twice is one, so that a command can be sent again. */
    public void add(Silence silence) {
        silences.remove(silence);
        silences.add(silence);
    }

    public void end(Silence silence) {
        silences.remove(silence);
    }

    private Optional<Alert.Kind> occasion(Incident incident, AlertState state, long now) {
        SavedAlerts.Raised last = raised.get(incident.key());
        if (incident.acknowledgement().isPresent()) {
            return Optional.of(Alert.Kind.ACKNOWLEDGED).filter(kind -> last != null && !last.acknowledged());
        }
        if (!state.needsAttention(incident) || underTest.containsAll(incident.sources())) {
            return Optional.empty();
        }
        if (last == null) {
            return Optional.of(Alert.Kind.OPENED).filter(kind -> !incident.isUnconfirmed());
        }
        if (!incident.isUnconfirmed() && (hasChanged(incident, last) || hasSpread(incident, last, now))) {
            return Optional.of(Alert.Kind.CHANGED);
        }
        return last.acknowledged()
                ? Optional.of(Alert.Kind.HANDED_BACK)
                : Optional.of(Alert.Kind.UNSILENCED).filter(kind -> last.silenced() && !incident.isUnconfirmed());
    }

    private List<Alert> resolved(List<Incident> incidents, Supplier<Map<String, String>> watched, long now) {
        if (told.isEmpty()) {
            return List.of();
        }
        Map<String, Incident> byKey =
                incidents.stream().collect(Collectors.toMap(Incident::key, one -> one, (one, other) -> other));
        // When hundreds close at once, the first may have left the list already.
        List<Alert> ended = told.values().stream()
                .map(last -> byKey.getOrDefault(last.key(), last.as(last.id(), OptionalLong.of(now))))
                .filter(incident -> !incident.open())
                .sorted(Comparator.comparingLong(Incident::opened))
                .map(incident -> new Alert(
                        Alert.Kind.RESOLVED,
                        now,
                        incident,
                        state(now).modelsOf(incident),
                        unmended(incident, incidents, watched)))
                .toList();
        ended.forEach(alert -> told.remove(alert.incident().key()));
        raised.keySet().retainAll(told.keySet());
        return ended;
    }

    private static Optional<Alert.Unmended> unmended(
            Incident closed, List<Incident> all, Supplier<Map<String, String>> watched) {
        if (closed.currentSeverity() == Severity.INFO || closed.wasCutOff()) {
            return Optional.empty();
        }
        Optional<String> mergedInto = all.stream()
                .filter(other -> other.open()
                        && other.currentSeverity() != Severity.INFO
                        && !Collections.disjoint(other.affected(), closed.sources()))
                .map(Incident::key)
                .findFirst();
        return Optional.of(new Alert.Unmended(mergedInto))
                .filter(why -> mergedInto.isPresent()
                        || Collections.disjoint(watched.get().keySet(), closed.sources()));
    }

    /**
     * A replica that has been down since Kvetch started has not named its model, so the one from before stands. It is kept
     * for those in open incidents, and for those whose model has a silence.
     */
    private void learnModels(List<Incident> open, Supplier<Map<String, String>> watched) {
        Set<String> troubled =
                open.stream().flatMap(incident -> incident.affected().stream()).collect(Collectors.toSet());
        Set<String> silenced =
                silences.stream().flatMap(silence -> silence.models().stream()).collect(Collectors.toSet());
        Map<String, String> known = new HashMap<>(models);
        if (!troubled.isEmpty() || !silenced.isEmpty()) {
            watched.get().forEach((source, model) -> {
                if (!model.isEmpty()) {
                    known.put(source, model);
                }
            });
        }
        known.entrySet().removeIf(one -> !troubled.contains(one.getKey()) && !silenced.contains(one.getValue()));
        models = Map.copyOf(known);
    }

    private static SavedAlerts.Raised standing(Incident incident) {
        return new SavedAlerts.Raised(
                incident.cause(),
                incident.severity(),
                incident.details().chapters().stream()
                        .filter(chapter -> chapter.cause() == Cause.UNREACHABLE)
                        .count(),
                incident.details().spreadAt(),
                incident.acknowledgement().isPresent(),
                false);
    }

    private static boolean hasChanged(Incident incident, SavedAlerts.Raised last) {
        return last.cause() != incident.cause()
                || (incident.cause() != Cause.UNREACHABLE && standing(incident).crashes() > last.crashes())
                || incident.severity().compareTo(last.severity()) > 0;
    }

    private static boolean hasSpread(Incident incident, SavedAlerts.Raised last, long now) {
        return incident.details().spreadAt() > last.spreadAt()
                && (last.acknowledged()
                        || last.silenced()
                        || now - Math.max(last.spreadAt(), incident.opened()) >= SPREAD_TOLD_AFTER_MILLIS);
    }
}
