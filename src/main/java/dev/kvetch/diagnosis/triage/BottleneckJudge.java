package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SweepLimits;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Bottleneck.Kind;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRequest;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** Names the limit on a sweep's throughput, from the engine's own metrics. */
public final class BottleneckJudge {
    /** The other kinds are what is left when none of these shows. */
    private static final Set<Kind> DIRECTLY_SEEN = Set.of(Kind.BATCH_LIMIT, Kind.KV_CACHE, Kind.ERRORS, Kind.IN_FRONT);

    private BottleneckJudge() {}

    public static boolean isOutOfCache(SweepStep.Engine engine) {
        return engine.preemptions() > 0
                || (engine.peakKvUsage() >= SweepLimits.FULL_KV_SHARE
                        && engine.waiting() >= SweepLimits.FULL_KV_QUEUE_REQUESTS);
    }

    /** Requests wait while the batch stays at one size: all through the step, or in its bursts. */
    public static boolean isAtBatchCap(SweepStep.Engine engine) {
        return engine.waiting() >= SweepLimits.BATCH_CAP_QUEUE_REQUESTS
                && (engine.running() >= SweepLimits.BATCH_CAP_SHARE * engine.peakRunning()
                        || engine.waitedAtPeak() >= SweepLimits.WAITED_AT_CAP_SHARE)
                && !isOutOfCache(engine);
    }

    static OptionalDouble batchCap(SweepRun run, List<SweepStep> steps) {
        // A batch that grew again with more load was not at a cap.
        double most = steps.stream()
                .mapToDouble(step -> step.engine().peakRunning())
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        // A batch also stays at one size when prefill lets requests in only as fast as others end.
        return steps.stream()
                        .filter(step -> !(prefillShare(step, run) >= SweepLimits.PREFILL_BOUND_SHARE))
                        .map(SweepStep::engine)
                        .anyMatch(engine ->
                                isAtBatchCap(engine) && engine.peakRunning() >= SweepLimits.BATCH_CAP_SHARE * most)
                ? OptionalDouble.of(most)
                : OptionalDouble.empty();
    }

    /**
     * About how much of the engines' time a step's prompts take, at the pace at which they prefill when nothing is in the way.
     * NaN unless some step had no queue, and kept its requests.
     */
    static double prefillShare(SweepStep step, SweepRun run) {
        double secondsAToken = run.steps().stream()
                .filter(light -> light.engine().waiting() < SweepLimits.BATCH_CAP_QUEUE_REQUESTS)
                .mapToDouble(light -> Exact.of(light.each().stream()
                                .filter(SweepRequest::ok)
                                // A first token also takes one ordinary step of the engine.
                                .mapToDouble(request ->
                                        (request.ttft() - light.of(Measure.ITL).p50()) / request.promptTokens())
                                .filter(Double::isFinite))
                        .median())
                .filter(Double::isFinite)
                .min()
                .orElse(Double.NaN);
        return secondsAToken
                * Delivered.of(step.each()).prompt()
                * step.requestRate()
                / Math.max(1, run.setup().replicas());
    }

    /** What keeps the throughput from growing. Breaking the SLO is no sign of that. */
    static Bottleneck ofPeak(SweepRun run, Optional<Double> knee) {
        // The first step past the knee may be too close to it to show a queue.
        return run.steps().stream()
                .filter(step -> step.requests() > 0
                        && knee.map(bend -> step.load() > bend)
                                .orElse(step.overloaded()
                                        || isFailing(step)
                                        || isOutOfCache(step.engine())
                                        || step.engine().waiting() >= SweepLimits.QUEUE_REQUESTS))
                .map(step -> at(step, run))
                .min(Comparator.comparing(found -> !DIRECTLY_SEEN.contains(found.kind())))
                .orElse(new Bottleneck(Kind.NONE, "No step saturated it.", ""));
    }

    private static Bottleneck at(SweepStep step, SweepRun run) {
        StepEvidence evidence = new StepEvidence(step, run);
        return evidence.kvCache()
                .or(() -> evidence.batchLimit().filter(found -> isAtBatchCap(step.engine())))
                .or(() -> isFailing(step) ? Optional.of(evidence.errors()) : Optional.empty())
                .or(evidence::unwatched)
                .or(evidence::heldInFront)
                .or(evidence::prefillQueue)
                .orElseGet(evidence::slowSteps);
    }

    static boolean isFailing(SweepStep step) {
        return step.failed() > SweepLimits.FAILING_SHARE * step.requests()
                && !step.breaches().isEmpty();
    }
}
