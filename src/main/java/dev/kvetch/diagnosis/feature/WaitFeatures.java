package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Signal;
import java.util.function.ToDoubleFunction;

/** Where a request waits other than for a place in the batch: in the API server, for its KV cache, or for a LoRA slot. */
public final class WaitFeatures {

    /** What the queue and prefill leave of the mean TTFT. Its figure for before is NaN with no baseline. */
    public static final Feature<FrontEnd> FRONT_END = Feature.of("time in the API server", WaitFeatures::frontEnd)
            .missingWhen(
                    (replica, time) -> replica.disturbed(replica.recent.last(Windows.LONGEST_SECONDS)),
                    replica -> Condition.JUST_AFTER_OUTAGE)
            .missingWhen((replica, time) -> queueHides(replica), replica -> Condition.QUEUE_HIDES_IT)
            .missingWhen(
                    (replica, time) -> Double.isNaN(time.shift().now().value()),
                    replica -> new Fact.Missing(Derived.FRONT_END_TIME));

    public static final Feature<Fact.Level> FRONT_END_CPU = Feature.level(
            "API server CPU",
            replica -> replica.recent.level(
                    Kpi.FRONT_END_CPU,
                    replica.now().frame(),
                    replica.now().frame().rate(Signal.CPU_SECONDS)));

    /** The time of a transfer where that is reported, and else the mean wait for it by Little's law. */
    public static final Feature<Shift> KV_WAIT = Feature.of("wait for KV", WaitFeatures::kvWait);

    /** The most that were in use at once lately. */
    public static final Feature<Fact.Level> ADAPTERS = Feature.level(
            "adapters",
            replica -> replica.recent.level(
                    Kpi.ADAPTERS, replica.now().frame(), replica.now().frame().high(Signal.ADAPTERS)));

    public static final Feature<Fact.Level> ADAPTER_SLOTS = Feature.level(
            "adapter slots", replica -> replica.recent.level(Derived.ADAPTER_SLOTS, Signal.ADAPTER_SLOTS));

    /** Whether requests wait for any reason. */
    public static final Feature<Boolean> ANY_WAITING =
            Feature.of("any waiting", replica -> replica.now().frame().mean(Signal.WAITING) >= 1);

    /** @param ttft the mean TTFT over the same span */
    public record FrontEnd(Shift shift, Shift ttft) {}

    private WaitFeatures() {}

    /** Queue time that is recorded when a request ends lags behind its TTFT by the whole answer. */
    private static boolean queueHides(ReplicaFeatures replica) {
        WindowStats lately = replica.recent.last(Windows.MEDIUM_SECONDS);
        // Slow scrapes miss a queue that comes and goes, and then only the requests that have ended show it.
        boolean queued = replica.recent.last(Windows.LONGEST_SECONDS).frame().mean(Signal.WAITING)
                        >= CauseLimits.SLIGHT_QUEUE_REQUESTS
                || mean(lately, Signal.QUEUE_TIME) >= CauseLimits.QUEUED_TTFT_SHARE * mean(lately, Signal.TTFT);
        return queued
                && (!replica.now().isTimely(Signal.QUEUE_TIME)
                        || replica.recent.latest().has(Signal.KV_WAITING));
    }

    private static FrontEnd frontEnd(ReplicaFeatures replica) {
        WindowStats now = replica.recent.last(Windows.MEDIUM_SECONDS);
        // Prefill time lags too, so it is taken to have grown with the tokens to prefill and with the steps.
        double slower = atLeastOne(now.stepTime() / replica.usual(WindowStats::stepTime));
        double larger = atLeastOne(
                now.computedTokens() / now.requests() / replica.usual(past -> past.computedTokens() / past.requests()));
        double prefill = Signal.Merge.MAX.of(
                mean(now, Signal.PREFILL_TIME),
                slower * larger * replica.usual(past -> mean(past, Signal.PREFILL_TIME)));
        double queue = Math.max(
                mean(now, Signal.QUEUE_TIME), now.frame().mean(Signal.WAITING) * now.seconds() / now.requests());
        // A new request waits out the step that is under way, and that counts as neither.
        double usual = Signal.Merge.MAX.of(
                CauseLimits.WAITED_STEP_SHARE * replica.usual(WindowStats::stepTime),
                replica.usual(past ->
                        mean(past, Signal.TTFT) - mean(past, Signal.QUEUE_TIME) - mean(past, Signal.PREFILL_TIME)));
        double rest = now.requests() >= SampleSizes.PREFILL_REQUESTS
                ? Math.max(0, mean(now, Signal.TTFT) - queue - prefill)
                : Double.NaN;
        return new FrontEnd(
                new Shift(
                        Derived.FRONT_END_TIME,
                        replica.baseline
                                .map(past -> past.figure(slower * usual))
                                .orElse(Fact.Figure.UNKNOWN),
                        replica.recent.figure(now.frame(), rest),
                        0),
                replica.compare(Kpi.TTFT, now, span -> mean(span, Signal.TTFT)));
    }

    private static Shift kvWait(ReplicaFeatures replica) {
        WindowStats now = replica.now();
        // A transfer that hangs is never timed.
        boolean timed = now.frame().distribution(Signal.KV_TRANSFER_TIME).count() >= SampleSizes.LENGTH_REQUESTS;
        ToDoubleFunction<WindowStats> wait =
                timed ? span -> mean(span, Signal.KV_TRANSFER_TIME) : WaitFeatures::littlesWait;
        return new Shift(
                timed ? Kpi.KV_TRANSFER_TIME : Derived.KV_WAIT,
                replica.baseline
                        .map(past -> past.figure(wait.applyAsDouble(past.stats())))
                        .orElse(Fact.Figure.UNKNOWN),
                replica.recent.figure(now.frame(), wait.applyAsDouble(now)),
                0);
    }

    /** No request has waited longer than the oldest, however few arrivals were counted. */
    private static double littlesWait(WindowStats span) {
        double wait = span.frame().mean(Signal.KV_WAITING) * span.seconds() / (span.arrivals() + 1);
        return wait > 1 ? Math.max(1, Signal.Merge.MIN.of(wait, span.frame().high(Signal.QUEUE_AGE))) : wait;
    }

    private static double mean(WindowStats span, Signal signal) {
        return span.frame().distribution(signal).mean();
    }

    private static double atLeastOne(double factor) {
        return factor > 1 ? factor : 1;
    }
}
