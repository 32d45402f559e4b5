package dev.kvetch.model.metric;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one replica, GPU or fleet did over a span of time: its gauges, and by how much its counters and buckets rose.
 * A scrape gives one frame, and a window is the frame that several add up to. NaN and null stand for a signal that is
 * absent; {@link Reading} says why.
 */
public final class Frame {
    private static final int SIGNALS = Signal.ALL.size();

    private static final boolean[] COUNTERS = counters();

    private final long time;
    private final double seconds;
    private final boolean restarted;
    private final double[] values;
    private final double[] lows;
    private final double[] highs;
    private final double[] means;
    private final @Nullable Distribution[] distributions;
    /** For a short-lived sum, the frames whose distributions have yet to be added up; otherwise none. */
    private final List<Frame> parts;

    private Frame(Builder from, double[] lows, double[] highs, double[] means, List<Frame> parts) {
        this.parts = parts;
        this.time = from.time;
        this.seconds = from.seconds;
        this.restarted = from.restarted;
        this.values = from.values;
        this.distributions = from.distributions;
        this.lows = lows;
        this.highs = highs;
        this.means = means;
    }

    /** When the span ends, in epoch milliseconds. */
    public long time() {
        return time;
    }

    /** The time that the increases cover. It is 0 when there are none: at first contact and after a restart. */
    public double seconds() {
        return seconds;
    }

    public boolean restarted() {
        return restarted;
    }

    /** When the span begins, in epoch milliseconds. */
    public long start() {
        return time - Math.round(seconds * 1000);
    }

    /** Whether it is known that no request ran, waited or ended. */
    public boolean isIdle() {
        return Signal.Merge.MAX.of(
                        high(Signal.RUNNING), high(Signal.WAITING), value(Signal.REQUESTS), value(Signal.OUTPUT_TOKENS))
                == 0;
    }

    public boolean has(Signal signal) {
        return signal.kind() == Signal.Kind.DISTRIBUTION
                ? observed(signal.ordinal()) != null
                : !Double.isNaN(value(signal));
    }

    /** A gauge's last value, or a counter's increase. */
    public double value(Signal signal) {
        return values[signal.ordinal()];
    }

    public double rate(Signal counter) {
        return seconds > 0 ? value(counter) / seconds : Double.NaN;
    }

    public double low(Signal gauge) {
        return lows[gauge.ordinal()];
    }

    public double high(Signal gauge) {
        return highs[gauge.ordinal()];
    }

    public double mean(Signal gauge) {
        return means[gauge.ordinal()];
    }

    /** Empty also when the signal is absent. */
    public Distribution distribution(Signal signal) {
        return requireNonNullElse(observed(signal.ordinal()), Distribution.EMPTY);
    }

    /** Adds up successive frames of one subject, oldest first. */
    public static Frame over(List<Frame> frames) {
        return sum(frames, false);
    }

    /** The same for a frame that is soon dropped. It holds on to its parts, and adds a distribution up only if it is asked for. */
    public static Frame glance(List<Frame> frames) {
        return sum(frames, true);
    }

    private @Nullable Distribution observed(int place) {
        // A distribution is immutable, so two threads that race only do the work twice.
        if (distributions[place] == null && !parts.isEmpty()) {
            distributions[place] = sum(parts, place);
        }
        return distributions[place];
    }

    private static Frame sum(List<Frame> frames, boolean lazily) {
        if (frames.size() == 1) {
            return frames.get(0);
        }
        Builder total = new Builder(frames.isEmpty() ? 0 : frames.get(frames.size() - 1).time, 0);
        double[] lows = absent();
        double[] highs = absent();
        double[] means = new double[SIGNALS];
        double[] weights = new double[SIGNALS];
        for (Frame frame : frames) {
            total.seconds += frame.seconds;
            total.restarted |= frame.restarted;

            // A frame with no span still has gauges, and they count when no other frame has any.
            double weight = Math.max(frame.seconds, 0.001);
            for (int i = Signal.DISTRIBUTIONS; i < SIGNALS; i++) {
                double value = frame.values[i];
                if (Double.isNaN(value)) {
                    continue;
                }
                boolean first = Double.isNaN(total.values[i]);
                if (COUNTERS[i]) {
                    total.values[i] = first ? value : total.values[i] + value;
                } else {
                    total.values[i] = value;
                    lows[i] = first ? frame.lows[i] : Math.min(lows[i], frame.lows[i]);
                    highs[i] = first ? frame.highs[i] : Math.max(highs[i], frame.highs[i]);
                    means[i] += frame.means[i] * weight;
                    weights[i] += weight;
                }
            }
        }
        for (int i = 0; i < SIGNALS; i++) {
            means[i] /= weights[i];
        }
        for (int i = 0; i < Signal.DISTRIBUTIONS && !lazily; i++) {
            total.distributions[i] = sum(frames, i);
        }
        return new Frame(total, lows, highs, means, lazily ? List.copyOf(frames) : List.of());
    }

    private static @Nullable Distribution sum(List<Frame> frames, int place) {
        Distribution.Total total = null;
        for (Frame frame : frames) {
            Distribution added = frame.observed(place);
            if (added != null) {
                total = (total == null ? new Distribution.Total() : total).add(added);
            }
        }
        return total == null ? null : total.distribution();
    }

    public Builder toBuilder() {
        Builder copy = new Builder(time, seconds).restarted(restarted);
        System.arraycopy(values, 0, copy.values, 0, SIGNALS);
        return copy.addDistributions(this);
    }

    private static boolean[] counters() {
        boolean[] counters = new boolean[SIGNALS];
        Signal.ALL.forEach(signal -> counters[signal.ordinal()] = signal.kind() == Signal.Kind.COUNTER);
        return counters;
    }

    private static double[] absent() {
        double[] values = new double[SIGNALS];
        Arrays.fill(values, Double.NaN);
        return values;
    }

    /** Good for one frame, which takes its arrays over. */
    public static final class Builder {
        private final long time;
        private final double[] values = absent();
        private final @Nullable Distribution[] distributions = new Distribution[Signal.DISTRIBUTIONS];
        private double seconds;
        private boolean restarted;
        private double @Nullable [][] ranges;

        public Builder(long time, double seconds) {
            this.time = time;
            this.seconds = seconds;
        }

        public Builder restarted(boolean restarted) {
            this.restarted = restarted;
            return this;
        }

        public Builder set(Signal signal, double value) {
            values[signal.ordinal()] = value;
            return this;
        }

        /** For a gauge that moved within the frame. */
        public Builder range(Signal gauge, double low, double mean, double high) {
            if (ranges == null) {
                ranges = new double[][] {absent(), absent(), absent()};
            }
            ranges[0][gauge.ordinal()] = low;
            ranges[1][gauge.ordinal()] = high;
            ranges[2][gauge.ordinal()] = mean;
            return this;
        }

        public double get(Signal signal) {
            return values[signal.ordinal()];
        }

        public Builder add(Signal signal, Distribution distribution) {
            Distribution before = distributions[signal.ordinal()];
            distributions[signal.ordinal()] = before == null ? distribution : before.plus(distribution);
            return this;
        }

        public boolean hasObservations(Signal signal) {
            return observations(signal) > 0;
        }

        public double observations(Signal signal) {
            return requireNonNullElse(distributions[signal.ordinal()], Distribution.EMPTY)
                    .count();
        }

        public Builder addDistributions(Frame frame) {
            for (int i = 0; i < Signal.DISTRIBUTIONS; i++) {
                Distribution added = frame.observed(i);
                if (added != null) {
                    add(Signal.ALL.get(i), added);
                }
            }
            return this;
        }

        public Frame build() {
            if (ranges == null) {
                return new Frame(this, values, values, values, List.of());
            }
            for (double[] range : ranges) {
                Arrays.setAll(range, i -> Double.isNaN(range[i]) ? values[i] : range[i]);
            }
            return new Frame(this, ranges[0], ranges[1], ranges[2], List.of());
        }
    }
}
