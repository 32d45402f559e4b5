package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SweepLimits;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out from a sweep's steps what the server can carry, and whether the run can be trusted. */
public final class SweepJudge {
    private SweepJudge() {}

    public static Capacity judge(SweepRun run) {
        List<SweepStep> steps = run.steps();
        Optional<SweepStep> best = last(steps.stream().takeWhile(SweepStep::insideSlo));
        Optional<Double> knee = run.kind().isOpen() ? kneeOfRate(steps) : kneeOfConcurrency(run);
        Optional<SweepStep> free = last(steps.stream()
                .takeWhile(step -> step.of(Measure.E2E).mean()
                                <= SweepLimits.NEARLY_FREE_FACTOR
                                        * steps.get(0).of(Measure.E2E).mean()
                        && knee.filter(bend -> step.load() > bend).isEmpty()));
        Bottleneck peakLimit = BottleneckJudge.ofPeak(run, knee);
        List<String> doubts = doubts(run, best, knee);
        return new Capacity(
                run,
                best,
                knee,
                free,
                BottleneckJudge.batchCap(run, steps),
                run.firstOutside().map(step -> BreachJudge.judge(step, run)).orElse(peakLimit),
                peakLimit,
                AcceptanceJudge.judge(run, best, doubts.isEmpty()),
                doubts);
    }

    private static Optional<Double> kneeOfRate(List<SweepStep> steps) {
        return last(steps.stream().takeWhile(step -> !step.overloaded()))
                .map(SweepStep::load)
                .filter(load -> steps.stream().anyMatch(SweepStep::overloaded));
    }

    /** Noise could move the bend of the curve by a step, so the engine's batch cap comes first where it shows. */
    private static Optional<Double> kneeOfConcurrency(SweepRun run) {
        List<SweepStep> steps = run.steps().stream()
                .filter(step -> step.failed() < SweepLimits.USABLE_STEP_FAILED_SHARE * step.requests())
                .toList();
        double peak = steps.stream().mapToDouble(SweepStep::tokenRate).max().orElse(0);
        return BottleneckJudge.batchCap(run, steps).stream()
                .boxed()
                .findFirst()
                .or(() -> steps.stream()
                        .filter(step -> step.tokenRate() >= SweepLimits.NEAR_PEAK_SHARE * peak)
                        .findFirst()
                        .map(SweepStep::load)
                        .filter(load -> peak > 0
                                && steps.get(steps.size() - 1).load() >= SweepLimits.PLATEAU_LOAD_FACTOR * load));
    }

    private static List<String> doubts(SweepRun run, Optional<SweepStep> best, Optional<Double> knee) {
        List<String> doubts = new ArrayList<>();
        // A server that load can kill is not fine at any load, so this comes first wherever it happened.
        run.steps().stream()
                .flatMap(step -> step.doubts().stream()
                        .filter(SweepStep.Doubt::isDeath)
                        .map(death -> "at " + run.kind().format(step.load()) + ", " + death.text()))
                .findFirst()
                .ifPresent(doubts::add);
        doubts.addAll(run.doubts());
        // Steps far past the limit decide nothing.
        double decisive = Math.max(best.map(SweepStep::load).orElse(0.0), knee.orElse(0.0));
        double next = run.steps().stream()
                .mapToDouble(SweepStep::load)
                .filter(load -> load > decisive)
                .min()
                .orElse(decisive);
        Set<String> told = new HashSet<>();
        for (SweepStep step : run.steps()) {
            for (SweepStep.Doubt doubt : step.doubts()) {
                if (step.load() <= next && !doubt.isDeath() && told.add(doubt.id())) {
                    doubts.add("at " + run.kind().format(step.load()) + ", " + doubt.text());
                }
            }
        }
        long needed = requestsNeeded(run.slo());
        best.filter(step -> step.requests() < needed)
                .ifPresent(step -> doubts.add("too few samples: " + Text.count(step.requests(), "request") + " at "
                        + run.kind().format(step.load()) + ", where the SLO's percentile needs " + needed
                        + ". Lengthen the steps"));
        if (best.isEmpty()
                && doubts.isEmpty()
                && (run.steps().isEmpty() || run.steps().get(0).requests() < SweepLimits.SLO_MISS_REQUESTS)) {
            doubts.add(run.steps().isEmpty() ? "no step was completed" : "too few samples: lengthen the steps");
        }
        return List.copyOf(doubts);
    }

    /** ITL is left out, since each request gives many samples of it. */
    private static long requestsNeeded(Slo slo) {
        return SweepRun.limitsOf(slo).stream()
                .filter(limit -> limit.kpi() != Kpi.ITL)
                .mapToLong(limit -> Math.round(1 / Math.max(SweepLimits.SMALLEST_TAIL_SHARE, 1 - limit.percentile())))
                .reduce(SweepLimits.LEAST_REQUESTS, Math::max);
    }

    private static Optional<SweepStep> last(Stream<SweepStep> steps) {
        return steps.reduce((earlier, later) -> later);
    }
}
