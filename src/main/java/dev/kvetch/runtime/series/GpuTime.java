package dev.kvetch.runtime.series;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/**
 * The running total of several replicas' GPU time, from their stored frames. It keeps what a replica used before it left,
 * or before its own count began anew.
 */
final class GpuTime {
    /** By the time at which a point first holds them. */
    private final NavigableMap<Long, Double> rises = new TreeMap<>();

    /** One replica's frames, in time order, with its count carried on wherever it began anew or was missing. */
    static List<Frame> unbroken(List<Frame> frames) {
        List<Frame> mended = new ArrayList<>(frames.size());
        double earlier = 0;
        double last = Double.NaN;
        for (Frame frame : frames) {
            if (frame.has(Signal.GPU_SECONDS)) {
                earlier += frame.value(Signal.GPU_SECONDS) < last ? last : 0;
                last = frame.value(Signal.GPU_SECONDS);
            }
            boolean right = Double.isNaN(last) || frame.value(Signal.GPU_SECONDS) == earlier + last;
            mended.add(right ? frame : withTotal(frame, earlier + last));
        }
        return mended;
    }

    /** @param unbroken one replica's frames, from {@link #unbroken} */
    void add(List<Frame> unbroken, LongUnaryOperator pointOf) {
        double counted = 0;
        for (Frame frame : unbroken) {
            if (frame.has(Signal.GPU_SECONDS)) {
                rises.merge(pointOf.applyAsLong(frame.time()), frame.value(Signal.GPU_SECONDS) - counted, Double::sum);
                counted = frame.value(Signal.GPU_SECONDS);
            }
        }
    }

    /** The total from each time on. */
    NavigableMap<Long, Double> totals() {
        NavigableMap<Long, Double> totals = new TreeMap<>(Map.of(Long.MIN_VALUE, Double.NaN));
        double total = 0;
        for (Map.Entry<Long, Double> rise : rises.entrySet()) {
            total += rise.getValue();
            totals.put(rise.getKey(), total);
        }
        return totals;
    }

    private static Frame withTotal(Frame frame, double seconds) {
        Frame.Builder copy = frame.toBuilder().set(Signal.GPU_SECONDS, seconds);
        Signal.ALL.stream()
                .filter(signal -> signal.kind() == Signal.Kind.GAUGE && signal != Signal.GPU_SECONDS)
                .filter(gauge -> frame.high(gauge) > frame.low(gauge))
                .forEach(gauge -> copy.range(gauge, frame.low(gauge), frame.mean(gauge), frame.high(gauge)));
        return copy.build();
    }
}
