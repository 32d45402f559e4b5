package dev.kvetch.model.result;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What a sweep's steps add up to. It is worked out from them anew, so a stored run is judged like a fresh one.
 *
 * @param best the highest load inside the SLO, with every lower one inside too
 * @param knee the load from which more gives no more throughput
 * @param freeUpTo the highest load at which a request is still nearly as fast as on an idle server
 * @param batchCap the largest batch of the steps at which requests waited for a place in it
 * @param limit what broke the SLO at the lowest step outside it; when no step was, what limits the peak
 * @param peakLimit what keeps the throughput from growing further
 * @param acceptance present when the run has a requirement
 * @param doubts when there are any, the run is inconclusive
 */
public record Capacity(
        SweepRun run,
        Optional<SweepStep> best,
        Optional<Double> knee,
        Optional<SweepStep> freeUpTo,
        OptionalDouble batchCap,
        Bottleneck limit,
        Bottleneck peakLimit,
        Optional<Acceptance> acceptance,
        List<String> doubts) {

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

    public boolean conclusive() {
        return doubts.isEmpty();
    }

    /** Whether no step broke the SLO, so that the true capacity may lie higher. */
    public boolean atLeast() {
        return run.steps().stream().allMatch(SweepStep::insideSlo);
    }

    /** The step with the most output, inside the SLO or not. */
    public Optional<SweepStep> peak() {
        return run.steps().stream()
                .filter(step -> step.tokenRate() > 0)
                .max(Comparator.comparingDouble(SweepStep::tokenRate));
    }

    /** Whether no step saturated the server, so that the true peak may lie higher. */
    public boolean peakAtLeast() {
        return peakLimit.kind() == Bottleneck.Kind.NONE;
    }

    public Health health() {
        Optional<Acceptance.Outcome> outcome = acceptance.map(Acceptance::outcome);
        if (run.steps().stream().anyMatch(SweepStep::engineDied)
                || outcome.equals(Optional.of(Acceptance.Outcome.FAIL))) {
            return Health.CRITICAL;
        }
        if (!conclusive() || outcome.equals(Optional.of(Acceptance.Outcome.INCONCLUSIVE))) {
            return Health.WARNING;
        }
        return best.isEmpty() ? Health.CRITICAL : Health.FINE;
    }

    public Zone zone(SweepStep step) {
        if (step.overloaded() || knee.filter(bend -> step.load() > bend).isPresent()) {
            return Zone.SATURATED;
        }
        return freeUpTo.filter(free -> step.load() <= free.load()).isPresent() ? Zone.FREE : Zone.SLOWING;
    }

    /** Of output tokens. NaN without a price or a count of GPUs. */
    public double costPerMillionTokens(SweepStep step) {
        return run.gpuPrice().orElse(Double.NaN) * gpus(step) / 3600 / step.tokenRate() * 1e6;
    }

    public double gpus(SweepStep step) {
        return run.terms().gpus().orElse(step.engine().gpus());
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
}
