package dev.kvetch.model.status;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeFinding;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/**
 * A span of the past, summed up for a report.
 *
 * @param whole the readings of all its replicas together, with the whole span as their window
 * @param replicas each with the same of its own, and its worst health
 * @param watchedSeconds the part of the span that has frames
 * @param gpuSeconds NaN when some replica's GPUs are not known
 * @param trends by replica; the fleet's has an empty name
 */
public record Report(
        String title,
        boolean simulated,
        Span span,
        Slo slo,
        OptionalDouble gpuPrice,
        Readings whole,
        List<ReplicaStatus> replicas,
        double watchedSeconds,
        double outputTokens,
        double gpuSeconds,
        Map<String, List<Readings>> trends,
        List<Incident> incidents,
        List<Event> events,
        List<ProbeFinding> probes,
        List<ModelReview> models,
        List<String> omissions) {
    public List<Readings> trend() {
        return trends.getOrDefault("", List.of());
    }
}
