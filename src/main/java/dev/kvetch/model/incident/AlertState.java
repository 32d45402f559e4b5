package dev.kvetch.model.incident;

import dev.kvetch.model.kpi.Severity;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What keeps incidents from interrupting anybody, besides their acknowledgements.
 *
 * @param silences those in force, oldest first
 * @param planned those that have yet to begin
 * @param models of the replicas that are in open incidents or under the silence of a model, by name
 */
public record AlertState(List<Silence> silences, List<Silence> planned, Map<String, String> models) {
    public static final AlertState NONE = new AlertState(List.of(), List.of(), Map.of());

    public boolean needsAttention(Incident incident) {
        return incident.open()
                && incident.currentSeverity() != Severity.INFO
                && incident.acknowledgement().isEmpty()
                && silencing(incident).isEmpty();
    }

    /** The silences that together cover all its sources, the first to end first. None when a source is left out. */
    public List<Silence> silencing(Incident incident) {
        Set<Silence> found = new LinkedHashSet<>();
        for (String source : incident.sources()) {
            Optional<Silence> longest = silences.stream()
                    .filter(silence -> silence.covers(incident, source, models.getOrDefault(source, "")))
                    .max(Comparator.comparingLong(silence -> silence.span().to()));
            if (longest.isEmpty()) {
                return List.of();
            }
            found.add(longest.get());
        }
        return found.stream()
                .sorted(Comparator.comparingLong(silence -> silence.span().to()))
                .toList();
    }

    public List<Silence> all() {
        return Stream.concat(silences.stream(), planned.stream()).toList();
    }

    /** The models that it affects, in order. Empty when none is known. */
    public List<String> modelsOf(Incident incident) {
        return incident.affected().stream()
                .map(models::get)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
    }
}
