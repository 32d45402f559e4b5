package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Windows;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Throttle;
import java.util.List;

/** What the replica's GPUs report. */
public final class GpuFeatures {

    public static final Feature<Fact.Level> GPU_UTIL =
            Feature.level("GPU utilisation", replica -> replica.recent.level(Kpi.GPU_UTIL, Signal.GPU_UTIL));

    public static final Feature<Shift> GPU_UTIL_SHIFT = Feature.shift(
            "GPU utilisation against the baseline",
            Kpi.GPU_UTIL,
            replica -> replica.gauge(Kpi.GPU_UTIL, Signal.GPU_UTIL));

    public static final Feature<Fact.Level> GPU_BANDWIDTH = Feature.level(
            "GPU memory activity", replica -> replica.recent.level(Kpi.GPU_BANDWIDTH, Signal.GPU_BANDWIDTH));

    /** Requests are running, and the GPU is far less busy than it should be. */
    public static final Feature<Boolean> GPU_IDLE = Feature.of("GPU idle", GpuFeatures::idle)
            .missingWhen(
                    (replica, idle) -> !replica.now().frame().has(Signal.RUNNING),
                    replica -> new Fact.Missing(Kpi.RUNNING))
            .missingWhen(
                    (replica, idle) -> replica.now().frame().low(Signal.RUNNING) == 0,
                    replica -> Condition.SOMETIMES_IDLE);

    /** Whether the GPU's values were read after the first symptom. */
    public static final Feature<Boolean> GPU_CURRENT = Feature.of("GPU metrics current", GpuFeatures::current);

    public static final Feature<Boolean> GPU_THROTTLED =
            Feature.of("GPU throttled", replica -> Throttle.serious((long) replica.latest(Signal.GPU_THROTTLE)));

    /** What the GPU itself says is wrong. Empty when nothing. */
    public static final Feature<List<Fact>> GPU_FAULT = Feature.of("GPU fault", GpuFeatures::fault);

    private GpuFeatures() {}

    private static boolean idle(ReplicaFeatures replica) {
        double before = replica.get(GPU_UTIL_SHIFT).before().value();
        double least = Double.isNaN(before) ? CauseLimits.STARVED_GPU_SHARE : CauseLimits.IDLE_GPU_SHARE * before;
        return replica.latest(Signal.GPU_UTIL) < least && replica.now().frame().low(Signal.RUNNING) > 0;
    }

    private static boolean current(ReplicaFeatures replica) {
        // A value that is new to us may have been there since the scrape before.
        double age = replica.latest(Signal.GPU_AGE) + replica.recent.latest().seconds();
        return replica.recent.now() - replica.began >= (Double.isNaN(age) ? Windows.GPU_REFRESH_MILLIS : age * 1000);
    }

    private static List<Fact> fault(ReplicaFeatures replica) {
        if (replica.get(GPU_THROTTLED)) {
            return List.of(replica.recent.level(Kpi.GPU_THROTTLE, Signal.GPU_THROTTLE));
        }
        Shift clock = replica.gauge(Kpi.GPU_CLOCK, Signal.GPU_CLOCK);
        if (clock.now().value() < CauseLimits.LOWER_CLOCK_SHARE * clock.before().value() && !replica.get(GPU_IDLE)) {
            return replica.latest(Signal.GPU_THROTTLE) >= 1
                    ? List.of(clock.moved(), Condition.POWER_CAPPED)
                    : List.of(clock.moved());
        }
        double xid = replica.latest(Signal.GPU_XID);
        boolean newXid = xid > 0
                && replica.get(StateFeatures.SEEN_HEALTHY)
                && xid != replica.usual(past -> past.frame().value(Signal.GPU_XID));
        return newXid ? List.of(replica.recent.level(Kpi.GPU_XID, Signal.GPU_XID)) : List.of();
    }
}
