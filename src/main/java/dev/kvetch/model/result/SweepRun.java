package dev.kvetch.model.result;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * A sweep, whole or as far as it has come.
 *
 * @param workload in words
 * @param gpuPrice for one GPU for one hour
 * @param gpus as the user gave it; otherwise the exporter's count is used
 * @param steps from the least load to the most
 * @param remedies the engine's own advice
 * @param ending why it ended; empty while it runs
 * @param doubts what makes the whole run unreliable
 */
public record SweepRun(
        long started,
        String target,
        String model,
        LoadKind kind,
        String workload,
        Slo slo,
        OptionalDouble gpuPrice,
        OptionalDouble gpus,
        List<SweepStep> steps,
        Map<Cause, String> remedies,
        String ending,
        List<String> doubts) {
    public SweepRun with(List<SweepStep> measured, Map<Cause, String> advice, String why, List<String> spoilers) {
        return new SweepRun(
                started,
                target,
                model,
                kind,
                workload,
                slo,
                gpuPrice,
                gpus,
                measured.stream()
                        .sorted(Comparator.comparingDouble(SweepStep::load))
                        .toList(),
                Map.copyOf(advice),
                why,
                List.copyOf(spoilers));
    }

    /** The limits that a probe can check, each at the level where it is first broken. */
    public static List<Slo.Limit> limitsOf(Slo slo) {
        return slo.limits().stream()
                .filter(limit -> Measure.of(limit.kpi()).isPresent() && Double.isFinite(limit.first()))
                .toList();
    }

    public String sloInWords() {
        return slo.name() + ": "
                + Stream.concat(
                                limitsOf(slo).stream()
                                        .map(limit -> limit.kpi().shortLabel() + " " + limit.percentileLabel() + " ≤ "
                                                + Unit.SECONDS.format(limit.first())),
                                Stream.of("at most 1% failed"))
                        .collect(joining(", "));
    }
}
