package dev.kvetch.model.metric;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** Adds up the distributions of many frames, and makes nothing on the way. */
public final class DistributionSum {
    private final Map<Signal, Distribution.Total> totals = new EnumMap<>(Signal.class);

    public void add(Frame frame) {
        for (int i = 0; i < Signal.DISTRIBUTIONS; i++) {
            Signal signal = Signal.ALL.get(i);
            if (frame.has(signal)) {
                frame.distributions.addTo(totals.computeIfAbsent(signal, unused -> new Distribution.Total()), i);
            }
        }
    }

    public void add(Signal signal, Distribution distribution) {
        totals.computeIfAbsent(signal, unused -> new Distribution.Total()).add(distribution);
    }

    /** Absent when no frame had the signal. */
    public Optional<Distribution> of(Signal signal) {
        return Optional.ofNullable(totals.get(signal)).map(Distribution.Total::distribution);
    }
}
