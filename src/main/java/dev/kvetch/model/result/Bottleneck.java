package dev.kvetch.model.result;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * The limit that a sweep ran into, as the engine's own metrics tell it.
 *
 * @param remedy the engine's own setting; may be empty
 */
public record Bottleneck(Kind kind, String evidence, String remedy) {
    public enum Kind {
        BATCH_LIMIT("Batch limit"),
        KV_CACHE("KV cache"),
        PREFILL("Prefill"),
        BANDWIDTH("Memory bandwidth"),
        STEP_TIME("Step time"),
        IN_FRONT("In front of the engine"),
        ERRORS("Failing requests"),
        NONE("None reached"),
        UNKNOWN("Unknown");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public String label() {
            return label;
        }
    }

    public String text() {
        return evidence + (remedy.isEmpty() ? "" : " " + remedy);
    }

    static Bottleneck of(SweepRun run, Optional<Double> knee) {
        List<SweepStep> past = run.steps().stream()
                .filter(step -> step.requests() > 0
                        && knee.map(bend -> step.load() > bend)
                                .orElse(!step.insideSlo() || step.engine().waiting() >= 1))
                .toList();
        // The first step past the knee may be too close to it to show a queue.
        return past.stream()
                .map(step -> at(step, run))
                .min(Comparator.comparing(found -> found.kind().compareTo(Kind.PREFILL) >= 0
                        && found.kind() != Kind.ERRORS
                        && found.kind() != Kind.IN_FRONT))
                .orElse(new Bottleneck(Kind.NONE, "No step saturated it or broke the SLO.", ""));
    }

    private static Bottleneck at(SweepStep step, SweepRun run) {
        SweepStep.Engine engine = step.engine();
        String at = "At " + run.kind().format(step.load()) + ", ";
        String waiting = Unit.COUNT.format(engine.waiting()) + " waited";
        Function<Cause, String> remedy = cause -> run.remedies().getOrDefault(cause, "");
        if (engine.outOfCache()) {
            return new Bottleneck(
                    Kind.KV_CACHE,
                    at + "the KV cache was "
                            + (Double.isNaN(engine.peakKvUsage()) ? "" : Unit.RATIO.format(engine.peakKvUsage()) + " ")
                            + "full and "
                            + (engine.preemptions() > 0
                                    ? Text.count(Math.round(engine.preemptions()), "preemption") + " followed"
                                    : waiting)
                            + ".",
                    remedy.apply(Cause.KV_PRESSURE));
        }
        OptionalDouble cap = SweepStep.batchCap(run.steps());
        if (engine.atBatchCap() && cap.isPresent()) {
            return new Bottleneck(
                    Kind.BATCH_LIMIT,
                    at + "the engine ran no more than " + Text.count(Math.round(cap.getAsDouble()), "request")
                            + " while " + waiting
                            + (Double.isNaN(engine.peakKvUsage())
                                    ? "."
                                    : ", with its KV cache " + Unit.RATIO.format(engine.peakKvUsage()) + " full."),
                    remedy.apply(Cause.LOAD));
        }
        if (step.failed() > 0.05 * step.requests()) {
            return new Bottleneck(Kind.ERRORS, at + step.breaches().get(0) + ".", "");
        }
        if (Double.isNaN(engine.running() + engine.waiting())) {
            return new Bottleneck(
                    Kind.UNKNOWN,
                    "No engine metrics show the batch and the queue.",
                    "Watch the engine itself beside the sweep.");
        }
        if (engine.running() + engine.waiting() < 0.7 * step.inFlight() - 1) {
            return new Bottleneck(
                    Kind.IN_FRONT,
                    at + "the engine held " + Unit.COUNT.format(engine.running() + engine.waiting()) + " of the "
                            + Unit.COUNT.format(step.inFlight()) + " requests in flight.",
                    "Look at the gateway, the API server's CPU, and any replica that was not watched.");
        }
        if (engine.waiting() >= 1) {
            return new Bottleneck(
                    Kind.PREFILL,
                    at + waiting
                            + " although neither the batch nor the KV cache stood at a cap: prompts are read no faster.",
                    "Share more of the prompts, or add compute.");
        }
        if (engine.bandwidth() >= 0.7) {
            return new Bottleneck(
                    Kind.BANDWIDTH,
                    at + "nothing queued, and GPU memory was " + Unit.RATIO.format(engine.bandwidth()) + " busy.",
                    remedy.apply(Cause.BANDWIDTH));
        }
        return new Bottleneck(
                Kind.STEP_TIME,
                at + "nothing queued, and each step slowed with the batch: a token took "
                        + Unit.SECONDS.format(step.of(Measure.TPOT).p50()) + ".",
                "The device is the limit. Add replicas.");
    }
}
