package dev.kvetch.capacity.predict;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The arrivals at a pool over time. Its rates are those of one replica, so that one that joins or is found is no rise. */
public final class Demand {
    private static final long SLOT_MILLIS = 5000;

    /** A rate rests on at least this many requests, if so many came within the longest span. */
    private static final double STEADY_REQUESTS = 100;

    private static final long SHORTEST_MILLIS = 30_000;
    private static final long LONGEST_MILLIS = 300_000;
    private static final int LEAST_SLOTS = 12;

    /** Burstiness is taken to be 1 until about this many slots say otherwise. */
    private static final double PRIOR_SLOTS = 20;

    private static final double MOST_BURSTINESS = 50;

    /** A step can be put anywhere, so it fits a little better than a line by chance. The second is in variances. */
    private static final double STEP_FITS_BETTER_FACTOR = 1.1;

    private static final double STEP_BY_CHANCE = 6;

    /**
     * The straight line that fits the rate best.
     *
     * @param now its value at the end of the span
     * @param sigmas its slope over the slope that chance would give
     * @param stepped whether one step from a steady rate to another fits much better
     */
    public record Trend(Span span, double now, double perSecond, double sigmas, boolean stepped) {}

    private static final class Slot {
        double arrivals;
        double replicaSeconds;

        /** Whether a longer frame was shared out among several slots, which hides their differences. */
        boolean smoothed;
        /** Over the replicas: how far each one's rate lies from that in the slot before, and how far chance would put it. */
        double squares;

        double expected;
        int compared;

        void add(double seconds, double arrived, int parts) {
            arrivals += arrived / parts;
            replicaSeconds += seconds / parts;
            smoothed |= parts > 1;
        }
    }

    /** One replica's last two slots. */
    static final class Source {
        private long key;
        private Slot now = new Slot();
        private Slot before = new Slot();
    }

    private final NavigableMap<Long, Slot> slots = new TreeMap<>();

    /** A frame longer than a slot is shared out evenly. */
    void add(Source source, long end, double seconds, double arrivals) {
        if (Double.isNaN(arrivals)) {
            return;
        }
        int parts = (int) Math.max(1, Math.round(Math.min(seconds, 3600) * 1000 / SLOT_MILLIS));
        long key = Math.floorDiv(end, SLOT_MILLIS);
        for (int i = 0; i < parts; i++) {
            slots.computeIfAbsent(key - i, unused -> new Slot()).add(seconds, arrivals, parts);
        }
        if (source.key != key) {
            source.before = source.key == key - 1 ? source.now : new Slot();
            source.now = new Slot();
            source.key = key;
        }
        // The replica's part in the slot is replaced as its frames come.
        Slot pooled = requireNonNull(slots.get(key));
        compare(source, pooled, -1);
        source.now.add(seconds, arrivals, parts);
        compare(source, pooled, 1);
    }

    private static void compare(Source source, Slot pooled, int sign) {
        Slot now = source.now;
        Slot before = source.before;
        if (now.replicaSeconds > 0 && before.replicaSeconds > 0 && !now.smoothed && !before.smoothed) {
            double seconds = now.replicaSeconds + before.replicaSeconds;
            double apart = now.arrivals / now.replicaSeconds - before.arrivals / before.replicaSeconds;
            pooled.squares += sign * now.replicaSeconds * before.replicaSeconds / seconds * apart * apart;
            pooled.expected += sign * (now.arrivals + before.arrivals) / seconds;
            pooled.compared += sign;
        }
    }

    void forgetBefore(long time) {
        slots.headMap(time / SLOT_MILLIS).clear();
    }

    /** NaN when the engine counts no requests. */
    public double lately(long now) {
        double arrivals = 0;
        double seconds = 0;
        for (Map.Entry<Long, Slot> slot :
                within(new Span(now - LONGEST_MILLIS, now)).descendingMap().entrySet()) {
            long age = now - slot.getKey() * SLOT_MILLIS;
            if (age > SHORTEST_MILLIS + SLOT_MILLIS && arrivals >= STEADY_REQUESTS) {
                break;
            }
            arrivals += slot.getValue().arrivals;
            seconds += slot.getValue().replicaSeconds;
        }
        return Math.max(0, arrivals) / seconds;
    }

    /** The rate at the whole pool in its busiest stretch of this length, or over all of a shorter span. */
    double busiest(Duration stretch) {
        long length = stretch.toMillis() / SLOT_MILLIS;
        Deque<Map.Entry<Long, Slot>> window = new ArrayDeque<>();
        double arrivals = 0;
        double most = Double.NaN;
        for (Map.Entry<Long, Slot> slot : slots.entrySet()) {
            window.add(slot);
            arrivals += slot.getValue().arrivals;
            while (window.element().getKey() <= slot.getKey() - length) {
                arrivals -= window.remove().getValue().arrivals;
            }
            most = Signal.Merge.MAX.with(most, arrivals);
        }
        return most / (Math.min(length, slots.size()) * SLOT_MILLIS / 1000.0);
    }

    /**
     * From the differences of each replica's successive slots, which a slow rise or fall does not add to. In the pool's total,
     * a wobble that all replicas share would count once for each of them.
     */
    double burstiness() {
        double squares = 0;
        double expected = 0;
        int pairs = 0;
        for (Slot slot : slots.values()) {
            if (slot.compared > 0) {
                squares += slot.squares;
                expected += slot.expected;
                pairs++;
            }
        }
        double measured = expected > 0 ? squares / expected : 1;
        // What lies within two standard errors of random arrivals is taken for them.
        return measured < 1 + 2 * Math.sqrt(3.0 / Math.max(1, pairs))
                ? 1
                : Math.min(MOST_BURSTINESS, (pairs * measured + PRIOR_SLOTS) / (pairs + PRIOR_SLOTS));
    }

    /** Empty when too little of the span has data. */
    public Optional<Trend> trend(Span span) {
        NavigableMap<Long, Slot> some = within(span);
        if (some.size() < Math.max(LEAST_SLOTS, span.length().toMillis() / SLOT_MILLIS / 2)) {
            return Optional.empty();
        }
        double seconds = 0;
        double arrivals = 0;
        double sumX = 0;
        double sumXx = 0;
        double sumXy = 0;
        double sumYy = 0;
        int independent = 0;
        double lastRate = Double.NaN;
        for (Map.Entry<Long, Slot> entry : some.entrySet()) {
            Slot slot = entry.getValue();
            double x = ((entry.getKey() + 0.5) * SLOT_MILLIS - span.to()) / 1000;
            seconds += slot.replicaSeconds;
            arrivals += slot.arrivals;
            sumX += slot.replicaSeconds * x;
            sumXx += slot.replicaSeconds * x * x;
            sumXy += slot.arrivals * x;
            sumYy += slot.arrivals * slot.arrivals / slot.replicaSeconds;
            independent += slot.smoothed && slot.arrivals / slot.replicaSeconds == lastRate ? 0 : 1;
            lastRate = slot.arrivals / slot.replicaSeconds;
        }
        double mean = arrivals / seconds;
        double xx = sumXx - sumX * sumX / seconds;
        double slope = (sumXy - mean * sumX) / xx;
        // Bursts scatter the rate more than random arrivals would, and then a slope has to be steeper to count.
        double scatter = (sumYy - mean * arrivals - slope * slope * xx) / Math.max(1, independent - 2);
        return Optional.of(new Trend(
                new Span(some.firstKey() * SLOT_MILLIS, span.to()),
                mean - slope * sumX / seconds,
                slope,
                slope / Math.sqrt(Math.max(mean, scatter) / xx),
                bestStep(some.values(), arrivals, seconds)
                        > STEP_FITS_BETTER_FACTOR * slope * slope * xx + STEP_BY_CHANCE * mean));
    }

    /** The most of the rate's sum of squares that one step explains. */
    private static double bestStep(Collection<Slot> some, double arrivals, double seconds) {
        double arrivalsBefore = 0;
        double secondsBefore = 0;
        double most = 0;
        for (Slot slot : some) {
            double rise = (arrivals - arrivalsBefore) / (seconds - secondsBefore) - arrivalsBefore / secondsBefore;
            most = Signal.Merge.MAX.with(most, rise * rise * secondsBefore * (seconds - secondsBefore) / seconds);
            arrivalsBefore += slot.arrivals;
            secondsBefore += slot.replicaSeconds;
        }
        return most;
    }

    /** The mean rate in the span; NaN when it has no data. */
    public double rate(Span span) {
        Collection<Slot> some = within(span).values();
        return some.stream().mapToDouble(slot -> slot.arrivals).sum()
                / some.stream().mapToDouble(slot -> slot.replicaSeconds).sum();
    }

    private NavigableMap<Long, Slot> within(Span span) {
        return slots.subMap(
                Math.floorDiv(span.from(), SLOT_MILLIS), false, Math.floorDiv(span.to(), SLOT_MILLIS), true);
    }
}
