package dev.kvetch.model.result;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a sweep's steps add up to. It is worked out from them anew, so a stored run is judged like a fresh one.
 *
 * @param best the highest load inside the SLO, with every lower one inside too
 * @param knee the load from which more gives no more throughput
 * @param freeUpTo the highest load at which a request is still nearly as fast as on an idle server
 * @param doubts when there are any, the run is inconclusive
 */
public record Capacity(
        SweepRun run,
        Optional<SweepStep> best,
        Optional<Double> knee,
        Optional<SweepStep> freeUpTo,
        Bottleneck limit,
        List<String> doubts) {
    private static final double NEAR_PEAK = 0.92;
    private static final double NEARLY_FREE = 1.1;

    public enum Zone {
        FREE("Nearly free"),
        SLOWING("Slowing"),
        SATURATED("Saturated");

        private final String label;

        Zone(String label) {
            this.label = label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String label() {
            return label;
        }
    }

    public static Capacity of(SweepRun run) {
        List<SweepStep> steps = run.steps();
        Optional<SweepStep> best = last(steps.stream().takeWhile(SweepStep::insideSlo));
        Optional<Double> knee = knee(run.kind(), steps);
        Optional<SweepStep> free = last(steps.stream()
                .takeWhile(step -> step.of(Measure.E2E).mean()
                                <= NEARLY_FREE * steps.get(0).of(Measure.E2E).mean()
                        && knee.filter(bend -> step.load() > bend).isEmpty()));
        return new Capacity(run, best, knee, free, Bottleneck.of(run, knee), doubts(run, best, knee));
    }

    public boolean conclusive() {
        return doubts.isEmpty();
    }

    /** Whether no step broke the SLO, so that the true capacity may lie higher. */
    public boolean atLeast() {
        return run.steps().stream().allMatch(SweepStep::insideSlo);
    }

    public Zone zone(SweepStep step) {
        return step.overloaded() || knee.filter(bend -> step.load() > bend).isPresent()
                ? Zone.SATURATED
                : freeUpTo.filter(free -> step.load() <= free.load()).isPresent() ? Zone.FREE : Zone.SLOWING;
    }

    /** Of output tokens. NaN without a price or a count of GPUs. */
    public double costPerMillionTokens(SweepStep step) {
        return run.gpuPrice().orElse(Double.NaN) * gpus(step) / 3600 / step.tokenRate() * 1e6;
    }

    public double gpus(SweepStep step) {
        return run.gpus().orElse(step.engine().gpus());
    }

    public String headline() {
        if (!conclusive()) {
            return "Inconclusive: " + doubts.get(0);
        }
        String subject = run.model().isEmpty() ? run.target() : run.model() + " on " + run.target();
        return best.map(step ->
                        subject + " carries " + (atLeast() ? "at least " : "") + Unit.COUNT.format(step.requestRate())
                                + " requests/s inside the " + run.slo().name() + " SLO")
                .orElseGet(() -> subject + " misses the " + run.slo().name() + " SLO even at "
                        + run.kind().format(run.steps().get(0).load()) + ": "
                        + run.steps().get(0).breaches().get(0));
    }

    private static Optional<Double> knee(LoadKind kind, List<SweepStep> all) {
        if (kind == LoadKind.RATE) {
            return last(all.stream().takeWhile(step -> !step.overloaded()))
                    .map(SweepStep::load)
                    .filter(load -> all.stream().anyMatch(SweepStep::overloaded));
        }
        // Noise could move the curve's bend by a step. Where the engine shows its cap, that is the bend.
        List<SweepStep> steps =
                all.stream().filter(step -> 2 * step.failed() < step.requests()).toList();
        double peak = steps.stream().mapToDouble(SweepStep::tokenRate).max().orElse(0);
        return SweepStep.batchCap(steps).stream()
                .boxed()
                .findFirst()
                .or(() -> steps.stream()
                        .filter(step -> step.tokenRate() >= NEAR_PEAK * peak)
                        .findFirst()
                        .map(SweepStep::load)
                        .filter(load -> peak > 0 && steps.get(steps.size() - 1).load() >= 1.3 * load));
    }

    private static List<String> doubts(SweepRun run, Optional<SweepStep> best, Optional<Double> knee) {
        List<String> doubts = new ArrayList<>(run.doubts());
        // Steps far past the limit decide nothing.
        double decisive = Math.max(best.map(SweepStep::load).orElse(0.0), knee.orElse(0.0));
        double next = run.steps().stream()
                .mapToDouble(SweepStep::load)
                .filter(load -> load > decisive)
                .min()
                .orElse(decisive);
        Set<String> kinds = new HashSet<>();
        run.steps().stream()
                .filter(step -> step.load() <= next)
                .forEach(step -> step.doubts().stream()
                        .filter(doubt -> kinds.add(doubt.id()))
                        .forEach(doubt -> doubts.add("at " + run.kind().format(step.load()) + ", " + doubt.text())));
        long needed = Math.max(
                20,
                SweepRun.limitsOf(run.slo()).stream()
                        .filter(limit -> limit.kpi() != Kpi.ITL)
                        .mapToLong(limit -> Math.round(1 / Math.max(0.001, 1 - limit.percentile())))
                        .max()
                        .orElse(0));
        best.filter(step -> step.requests() < needed)
                .ifPresent(step -> doubts.add("too few samples: " + Text.count(step.requests(), "request") + " at "
                        + run.kind().format(step.load()) + ", where the SLO's percentile needs " + needed
                        + ". Lengthen the steps"));
        if (best.isEmpty()
                && doubts.isEmpty()
                && (run.steps().isEmpty() || run.steps().get(0).requests() < 3)) {
            doubts.add(run.steps().isEmpty() ? "no step was completed" : "too few samples: lengthen the steps");
        }
        return List.copyOf(doubts);
    }

    private static Optional<SweepStep> last(Stream<SweepStep> steps) {
        return steps.reduce((earlier, later) -> later);
    }
}
