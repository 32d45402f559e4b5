package dev.kvetch.runtime.alert;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.incident.Silence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Decides what those on call are told about each incident, and when. It belongs to one thread. */
public final class Alerts {
    public static final int MOST_SILENCES = 200;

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
     * @param modelOf a replica's model, or an empty text when it has not said
     */
    public List<Alert> raise(List<Incident> incidents, UnaryOperator<String> modelOf, long now) {
        silences.removeIf(silence -> silence.span().to() <= now);
        List<Alert> due = new ArrayList<>(resolved(incidents, now));
        List<Incident> open = incidents.stream()
                .filter(Incident::open)
                .sorted(Incident.MOST_URGENT)
                .toList();
        learnModels(open, modelOf);
        AlertState state = state(now);
        for (Incident incident : open) {
            occasion(incident, state).ifPresent(kind -> {
                due.add(new Alert(kind, now, incident, state.modelsOf(incident)));
                raised.put(incident.key(), standing(incident));
            });
            if (raised.containsKey(incident.key())) {
                told.put(incident.key(), incident);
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

    private Optional<Alert.Kind> occasion(Incident incident, AlertState state) {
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
        if (!incident.isUnconfirmed() && hasChanged(incident, last)) {
            return Optional.of(Alert.Kind.CHANGED);
        }
        return Optional.of(Alert.Kind.HANDED_BACK).filter(kind -> last.acknowledged());
    }

    private List<Alert> resolved(List<Incident> incidents, long now) {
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
                .map(incident ->
                        new Alert(Alert.Kind.RESOLVED, now, incident, state(now).modelsOf(incident)))
                .toList();
        ended.forEach(alert -> told.remove(alert.incident().key()));
        raised.keySet().retainAll(told.keySet());
        return ended;
    }

    /** A replica that has been down since Kvetch started has not named its model, so the one from before stands. */
    private void learnModels(List<Incident> open, UnaryOperator<String> modelOf) {
        Map<String, String> known = new HashMap<>();
        open.stream().flatMap(incident -> incident.affected().stream()).forEach(source -> {
            String model = modelOf.apply(source);
            known.put(source, model.isEmpty() ? models.getOrDefault(source, "") : model);
        });
        known.values().removeIf(String::isEmpty);
        models = Map.copyOf(known);
    }

    private static SavedAlerts.Raised standing(Incident incident) {
        return new SavedAlerts.Raised(
                incident.cause(),
                incident.severity(),
                incident.details().chapters().stream()
                        .filter(chapter -> chapter.cause() == Cause.UNREACHABLE)
                        .count(),
                incident.acknowledgement().isPresent());
    }

    private static boolean hasChanged(Incident incident, SavedAlerts.Raised last) {
        return last.cause() != incident.cause()
                || (incident.cause() != Cause.UNREACHABLE && standing(incident).crashes() > last.crashes())
                || incident.severity().compareTo(last.severity()) > 0;
    }
}
