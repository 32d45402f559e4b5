package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.RecentFrames;
import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.baseline.Statistics;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The KV pool, the prefix cache, and the prefill that the cache does not save. */
public final class CacheFeatures {

    public static final Feature<Fact.Level> KV_USAGE =
            Feature.level("KV use", replica -> replica.recent.level(Kpi.KV_USAGE, Signal.KV_USAGE));

    public static final Feature<Boolean> KV_FULL = Feature.of(
            "KV cache full",
            replica -> replica.symptoms.contains(SymptomKind.KV)
                    || replica.now().frame().high(Signal.KV_USAGE) >= CauseLimits.FULL_KV_SHARE);

    public static final Feature<Shift> KV_CAPACITY = Feature.shift(
            "KV capacity", Kpi.KV_CAPACITY, replica -> replica.gauge(Kpi.KV_CAPACITY, Signal.KV_CAPACITY));

    /** The share of the pool that is in use, and that the running requests cannot account for. */
    public static final Feature<Fact.Level> LEAKED = Feature.level("leaked KV", CacheFeatures::leaked)
            .missingWhen(
                    (replica, leaked) -> replica.latest(Signal.KV_WAITING) > replica.latest(Signal.RUNNING),
                    replica -> Condition.KV_MAY_BE_HELD);

    /** Whether KV stayed in use while it was idle, or its least use has risen span after span. */
    public static final Feature<Boolean> NEVER_FREED = Feature.of("KV never freed", CacheFeatures::neverFreed);

    public static final Feature<Boolean> PREEMPTING =
            Feature.of("preempting", replica -> replica.now().frame().value(Signal.PREEMPTIONS) > 0);

    public static final Feature<Boolean> REPORTS_HITS = Feature.of(
            "reports prefix hits",
            replica -> replica.now().recorded().containsKey(Signal.PREFIX_HITS)
                    || replica.now().recorded().containsKey(Signal.PREFIX_HIT_RATE));

    public static final Feature<Double> USUAL_HITS =
            Feature.of("usual hit rate", replica -> replica.usual(WindowStats::hitRate));

    /** The share of prompt tokens that miss the prefix cache. */
    public static final Feature<Shift> MISS_SHARE = Feature.shift(
                    "prefix cache misses",
                    Kpi.PREFIX_HIT_RATE,
                    replica -> replica.perRequest(
                            Derived.MISS_SHARE,
                            span -> complement(span.hitRate()),
                            seconds -> withRoom(replica.recent, seconds)))
            .missingWhen(
                    (replica, misses) -> !misses.known() && replica.baseline.isPresent() && replica.get(KV_FULL),
                    replica -> Condition.KV_FULL);

    /** The tokens that a request had to prefill in the baseline. */
    public static final Feature<Double> USUAL_PREFILL =
            Feature.of("usual prefill", replica -> replica.usual(past -> Math.max(1, prefillPerRequest(past))));

    /** Whether the typical request needs more prefill. One cold prefix does not make it so. */
    public static final Feature<Boolean> PREFILL_GREW = Feature.of("prefill grew", CacheFeatures::prefillGrew)
            .missingWhen(
                    (replica, grew) -> Double.isNaN(
                            replica.get(USUAL_PREFILL) + prefillPerRequest(replica.recent.last(Windows.LONG_SECONDS))),
                    replica -> replica.whyUnknown(Kpi.PROMPT_TOKENS));

    private CacheFeatures() {}

    /** Turns a hit rate into a share of misses, and back. */
    public static double complement(double share) {
        return 1 + CauseLimits.MISS_FLOOR_SHARE - share;
    }

    /** A full cache repeats its look-ups, so those frames are left out. */
    private static WindowStats withRoom(RecentFrames recent, int seconds) {
        return recent.of(recent.frames(seconds - Windows.JITTER_SECONDS).stream()
                .filter(frame -> !(frame.value(Signal.KV_USAGE) >= CauseLimits.FULL_KV_SHARE))
                .toList());
    }

    private static Fact.Level leaked(ReplicaFeatures replica) {
        WindowStats minute = replica.recent.last(Windows.LONGEST_SECONDS);
        ToDoubleFunction<WindowStats> length = span -> span.promptLength() + span.outputLength();
        double tokens = Signal.Merge.MAX.of(length.applyAsDouble(minute), replica.usual(length));
        double capacity = replica.latest(Signal.KV_CAPACITY);
        // Some models need more of the pool for a token than its stated capacity suggests.
        double usual = replica.usual(past -> past.frame().mean(Signal.KV_USAGE) / Math.max(1, holders(past.frame())));
        double each = usual > tokens / capacity ? usual : tokens / capacity;
        // Tokens that were made and are in no finished answer may belong to requests that still run.
        Frame kept = Frame.glance(replica.recent.all());
        double unfinished = Signal.Merge.MAX.of(
                        0,
                        kept.value(Signal.OUTPUT_TOKENS)
                                - kept.distribution(Signal.OUTPUT_LENGTH).sum())
                / capacity;
        double least = replica.recent.frames(Windows.INSTANT_SECONDS).stream()
                .mapToDouble(frame -> frame.value(Signal.KV_USAGE)
                        - CauseLimits.LONGEST_CONTEXT_FACTOR * each * holders(frame)
                        - Math.signum(holders(frame)) * unfinished)
                .min()
                .orElseThrow();
        return replica.recent.level(
                Derived.LEAKED_KV, replica.recent.last(Windows.INSTANT_SECONDS).frame(), Math.max(0, least));
    }

    /** A request that waits for a KV transfer holds its blocks already. */
    private static double holders(Frame frame) {
        return Signal.Merge.SUM.of(frame.mean(Signal.RUNNING), frame.mean(Signal.KV_WAITING));
    }

    private static boolean neverFreed(ReplicaFeatures replica) {
        List<Frame> kept = replica.recent.all();
        double floor = replica.latest(Signal.KV_USAGE);
        int steps = 0;
        long stepped = replica.recent.now();
        for (int i = kept.size() - 1; i >= 0; i--) {
            Frame frame = kept.get(i);
            if (frame.high(Signal.RUNNING) + frame.high(Signal.WAITING) == 0
                    && frame.low(Signal.KV_USAGE) >= CauseLimits.LEAKED_KV_SHARE) {
                return true;
            }
            if (frame.low(Signal.KV_USAGE) < floor - CauseLimits.LEAK_STEP_SHARE
                    && stepped - frame.time() >= Windows.SHORT_SECONDS * 1000L) {
                floor = frame.low(Signal.KV_USAGE);
                stepped = frame.time();
                steps++;
            }
        }
        return steps >= CauseLimits.LEAK_STEPS_COUNT;
    }

    private static double prefillPerRequest(WindowStats span) {
        return span.computedTokens() / span.requests();
    }

    private static boolean prefillGrew(ReplicaFeatures replica) {
        RecentFrames recent = replica.recent;
        WindowStats brief = withRoom(recent, Windows.SHORT_SECONDS);
        WindowStats lately =
                brief.requests() >= SampleSizes.PREFILL_REQUESTS ? brief : withRoom(recent, Windows.LONG_SECONDS);
        double[] scrapes = recent.frames(lately.seconds()).stream()
                .map(recent::of)
                .mapToDouble(CacheFeatures::prefillPerRequest)
                .filter(Double::isFinite)
                .toArray();
        double typical =
                scrapes.length >= SampleSizes.MEDIAN_SCRAPES ? Statistics.median(scrapes) : prefillPerRequest(lately);
        double usual = replica.get(USUAL_PREFILL);
        double added = lately.promptLength()
                - replica.get(DemandFeatures.PROMPT_LENGTH).before().value();
        return !(typical < CauseLimits.MORE_DEMAND_FACTOR * usual
                || typical - usual < CauseLimits.ADDED_PREFILL_SHARE * added);
    }
}
