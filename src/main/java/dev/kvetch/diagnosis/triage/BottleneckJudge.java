package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SweepLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Bottleneck.Kind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;

/** Names the limit that a sweep ran into, from the engine's own metrics. */
public final class BottleneckJudge {
    /** The other kinds are what is left when none of these shows. */
    private static final Set<Kind> DIRECTLY_SEEN = Set.of(Kind.BATCH_LIMIT, Kind.KV_CACHE, Kind.ERRORS, Kind.IN_FRONT);

    private BottleneckJudge() {}

    public static boolean isOutOfCache(SweepStep.Engine engine) {
        return engine.preemptions() > 0
                || (engine.peakKvUsage() >= SweepLimits.FULL_KV_SHARE
                        && engine.waiting() >= SweepLimits.FULL_KV_QUEUE_REQUESTS);
    }

    /** Requests wait while the batch stays at one size. */
    public static boolean isAtBatchCap(SweepStep.Engine engine) {
        return engine.waiting() >= SweepLimits.BATCH_CAP_QUEUE_REQUESTS
                && engine.running() >= SweepLimits.BATCH_CAP_SHARE * engine.peakRunning()
                && !isOutOfCache(engine);
    }

    static OptionalDouble batchCap(List<SweepStep> steps) {
        // A batch that grew again with more load was not at a cap.
        double most = steps.stream()
                .mapToDouble(step -> step.engine().peakRunning())
                .filter(Double::isFinite)
                .max()
                .orElse(0);
        return steps.stream()
                        .map(SweepStep::engine)
                        .anyMatch(engine ->
                                isAtBatchCap(engine) && engine.peakRunning() >= SweepLimits.BATCH_CAP_SHARE * most)
                ? OptionalDouble.of(most)
                : OptionalDouble.empty();
    }

    static Bottleneck judge(SweepRun run, Optional<Double> knee) {
        // The first step past the knee may be too close to it to show a queue.
        return run.steps().stream()
                .filter(step -> step.requests() > 0
                        && knee.map(bend -> step.load() > bend)
                                .orElse(!step.insideSlo() || step.engine().waiting() >= SweepLimits.QUEUE_REQUESTS))
                .map(step -> at(step, run))
                .min(Comparator.comparing(found -> !DIRECTLY_SEEN.contains(found.kind())))
                .orElse(new Bottleneck(Kind.NONE, "No step saturated it or broke the SLO.", ""));
    }

    private static Bottleneck at(SweepStep step, SweepRun run) {
        SweepStep.Engine engine = step.engine();
        String at = "At " + run.kind().format(step.load()) + ", ";
        String waiting = Unit.COUNT.format(engine.waiting()) + " waited";
        String full = Double.isNaN(engine.peakKvUsage()) ? "full" : Unit.RATIO.format(engine.peakKvUsage()) + " full";
        Function<Cause, String> remedy = cause -> run.remedies().getOrDefault(cause, "");
        if (isOutOfCache(engine)) {
            String effect = engine.preemptions() > 0
                    ? Text.count(Math.round(engine.preemptions()), "preemption") + " followed"
                    : waiting;
            return new Bottleneck(
                    Kind.KV_CACHE,
                    at + "the KV cache was " + full + " and " + effect + ".",
                    remedy.apply(Cause.KV_PRESSURE));
        }
        OptionalDouble cap = batchCap(run.steps());
        if (isAtBatchCap(engine) && cap.isPresent()) {
            return new Bottleneck(
                    Kind.BATCH_LIMIT,
                    at + "the engine ran no more than " + Text.count(Math.round(cap.getAsDouble()), "request")
                            + " while " + waiting
                            + (Double.isNaN(engine.peakKvUsage()) ? "." : ", with its KV cache " + full + "."),
                    remedy.apply(Cause.LOAD));
        }
        if (step.failed() > SweepLimits.FAILING_SHARE * step.requests()) {
            return new Bottleneck(Kind.ERRORS, at + step.breaches().get(0) + ".", "");
        }
        double inEngine = engine.running() + engine.waiting();
        if (Double.isNaN(inEngine)) {
            return new Bottleneck(
                    Kind.UNKNOWN,
                    "No engine metrics show the batch and the queue.",
                    "Watch the engine itself during the sweep.");
        }
        if (inEngine < SweepLimits.IN_ENGINE_SHARE * step.inFlight() - SweepLimits.IN_TRANSIT_REQUESTS) {
            return new Bottleneck(
                    Kind.IN_FRONT,
                    at + "the engine held " + Unit.COUNT.format(inEngine) + " of the "
                            + Unit.COUNT.format(step.inFlight()) + " requests in flight.",
                    "Look at the gateway, the API server's CPU, and any replica that was not watched.");
        }
        if (engine.waiting() >= SweepLimits.QUEUE_REQUESTS) {
            return new Bottleneck(
                    Kind.PREFILL,
                    at + waiting + " although neither the batch nor the KV cache was full, so prefill is the limit.",
                    "Give the prompts longer shared prefixes, or add compute.");
        }
        if (engine.bandwidth() >= SweepLimits.BUSY_BANDWIDTH_SHARE) {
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
