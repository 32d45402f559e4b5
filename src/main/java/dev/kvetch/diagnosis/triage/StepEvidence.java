package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SweepLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.text.Text;
import java.util.Optional;
import java.util.OptionalDouble;

/** The limits that one step of a sweep shows. Each is empty where the step's own figures do not bear it out. */
final class StepEvidence {
    private final SweepStep step;
    private final SweepStep.Engine engine;
    private final SweepRun run;
    private final String at;
    private final OptionalDouble cap;

    StepEvidence(SweepStep step, SweepRun run) {
        this.step = step;
        this.engine = step.engine();
        this.run = run;
        this.at = "At " + run.kind().format(step.load()) + ", ";
        this.cap = BottleneckJudge.batchCap(run, run.steps());
    }

    Optional<Bottleneck> kvCache() {
        String effect = engine.preemptions() > 0
                ? Text.count(Math.round(engine.preemptions()), "preemption") + " followed"
                : waited();
        return when(
                BottleneckJudge.isOutOfCache(engine),
                Bottleneck.Kind.KV_CACHE,
                "the KV cache was " + full() + " and " + effect + ".",
                remedy(Cause.KV_PRESSURE));
    }

    /** A cap that only a higher load reached is no limit of this step. */
    Optional<Bottleneck> batchLimit() {
        boolean reached = engine.peakRunning() >= cap.orElse(Double.NaN)
                || (BottleneckJudge.isAtBatchCap(engine)
                        && engine.peakRunning() >= SweepLimits.BATCH_CAP_SHARE * cap.orElse(Double.NaN));
        return when(
                reached && engine.waiting() >= SweepLimits.FULL_KV_QUEUE_REQUESTS,
                Bottleneck.Kind.BATCH_LIMIT,
                "the engine ran no more than " + Text.count(Math.round(cap.orElse(0)), "request") + " while " + waited()
                        + (Double.isNaN(engine.peakKvUsage()) ? "." : ", with its KV cache " + full() + "."),
                capRemedy());
    }

    /** A larger batch helps only while output still grows with it. */
    private String capRemedy() {
        return run.steps().stream()
                .filter(lighter ->
                        SweepLimits.PLATEAU_LOAD_FACTOR * lighter.engine().running() <= engine.running()
                                && lighter.tokenRate() >= step.tokenRate())
                .findFirst()
                .map(lighter ->
                        "A batch of " + Unit.COUNT.format(lighter.engine().running())
                                + " gave as much output, so a higher cap would add little. Add replicas.")
                .orElse(remedy(Cause.LOAD));
    }

    Bottleneck errors() {
        return new Bottleneck(Bottleneck.Kind.ERRORS, at + step.breaches().get(0) + ".", "");
    }

    Optional<Bottleneck> unwatched() {
        return Optional.of(new Bottleneck(
                        Bottleneck.Kind.UNKNOWN,
                        "No engine metrics show the batch and the queue.",
                        "Watch the engine itself during the sweep."))
                .filter(unknown -> Double.isNaN(engine.running() + engine.waiting()));
    }

    Optional<Bottleneck> heldInFront() {
        double inEngine = engine.running() + engine.waiting();
        return inFront(
                inEngine < SweepLimits.IN_ENGINE_SHARE * step.inFlight() - SweepLimits.IN_TRANSIT_REQUESTS,
                "the engine held " + Unit.COUNT.format(inEngine) + " of the " + Unit.COUNT.format(step.inFlight())
                        + " requests in flight.");
    }

    Optional<Bottleneck> delayedInFront() {
        double felt = step.of(Measure.TTFT).mean();
        return inFront(
                engine.ttft() < SweepLimits.IN_ENGINE_TTFT_SHARE * felt - SweepLimits.IN_TRANSIT_SECONDS,
                "a first token took a mean of " + Unit.SECONDS.format(felt) + ", and by the engine's own clock "
                        + Unit.SECONDS.format(engine.ttft()) + ".");
    }

    Optional<Bottleneck> prefillQueue() {
        double share = BottleneckJudge.prefillShare(step, run);
        return when(
                engine.waiting() >= SweepLimits.QUEUE_REQUESTS,
                Bottleneck.Kind.PREFILL,
                waited() + " with " + batch()
                        + (share >= SweepLimits.PREFILL_BOUND_SHARE
                                ? ", and prefill took most of the engine's time."
                                : ", and neither the batch nor the KV cache showed as full, which leaves prefill."),
                "Give the prompts longer shared prefixes, or add compute.");
    }

    /** For first tokens that were late with no queue to speak of. */
    Bottleneck slowPrefill() {
        double prompt = Delivered.of(step.each()).prompt();
        return new Bottleneck(
                Bottleneck.Kind.PREFILL,
                at + "with " + batch() + " and " + Unit.COUNT.format(engine.waiting())
                        + " waiting, the time to a first token went on prefill"
                        + (Double.isFinite(prompt)
                                ? ", of prompts with a mean of " + Math.round(prompt) + " tokens."
                                : "."),
                "Give the prompts longer shared prefixes, or add compute.");
    }

    /** The engine's other answers wait while it prefills, which shows as a tail of long gaps above a short median. */
    Optional<Bottleneck> prefillStalls(double figure) {
        double usual = step.of(Measure.ITL).p50();
        return when(
                figure > SweepLimits.STALLED_GAP_FACTOR * usual,
                Bottleneck.Kind.PREFILL,
                "with " + batch() + ", the usual gap between tokens was " + Unit.SECONDS.format(usual)
                        + " and the longest 1% took "
                        + Unit.SECONDS.format(step.of(Measure.ITL).p99())
                        + " or more, as when answers wait for other requests' prefill.",
                remedy(Cause.PREFILL_STALL));
    }

    Bottleneck slowSteps() {
        String state = "with " + batch() + ", ";
        if (engine.bandwidth() >= SweepLimits.BUSY_BANDWIDTH_SHARE) {
            return new Bottleneck(
                    Bottleneck.Kind.BANDWIDTH,
                    at + state + "GPU memory was " + Unit.RATIO.format(engine.bandwidth()) + " busy.",
                    remedy(Cause.BANDWIDTH));
        }
        return new Bottleneck(
                Bottleneck.Kind.STEP_TIME,
                at + state + "a token took "
                        + Unit.SECONDS.format(step.of(Measure.TPOT).p50()) + ".",
                step.load() > run.steps().get(0).load()
                        ? "The device is the limit. Add replicas."
                        : "That is the lowest step, so try less load, or else a faster device.");
    }

    private Optional<Bottleneck> inFront(boolean shows, String evidence) {
        return when(
                shows,
                Bottleneck.Kind.IN_FRONT,
                evidence,
                "Look at the gateway, the API server's CPU, and any replica that was not watched.");
    }

    private Optional<Bottleneck> when(boolean shows, Bottleneck.Kind kind, String evidence, String remedy) {
        return shows ? Optional.of(new Bottleneck(kind, at + evidence, remedy)) : Optional.empty();
    }

    private String batch() {
        return Unit.COUNT.format(engine.running())
                + (cap.isPresent() ? " of " + Math.round(cap.getAsDouble()) + " slots in use" : " running");
    }

    private String waited() {
        return Unit.COUNT.format(engine.waiting()) + " waited";
    }

    private String full() {
        return Double.isNaN(engine.peakKvUsage()) ? "full" : Unit.RATIO.format(engine.peakKvUsage()) + " full";
    }

    private String remedy(Cause cause) {
        return run.remedies().getOrDefault(cause, "");
    }
}
