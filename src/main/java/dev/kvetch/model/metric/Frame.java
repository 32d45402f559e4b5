package dev.kvetch.model.metric;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one replica, GPU or fleet did over a span of time: its gauges, and by how much its counters and buckets rose.
 * A scrape gives one frame, and a window is the frame that several add up to. NaN and null stand for a signal that is
 * absent; {@link Reading} says why.
 */
public final class Frame {
    final FrameDistributions distributions;
    private final long time;
    private final double seconds;
    private final boolean restarted;
    private final long present;
    private final long ranged;
    private final double[] values;

    private Frame(Builder from, FrameDistributions distributions) {
        this.time = from.time;
        this.seconds = from.seconds;
        this.restarted = from.restarted;
        this.distributions = distributions;
        this.present = from.present;
        this.ranged = from.ranged & from.present;
        this.values = FrameValues.pack(present, from.values, ranged, from.ranges);
    }

    private Frame(WindowSum total, long time, FrameDistributions distributions) {
        this.time = time;
        this.seconds = total.seconds;
        this.restarted = total.restarted;
        this.distributions = distributions;
        this.present = total.present;
        this.ranged = total.ranged();
        this.values = total.packed(ranged);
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
                ? distributions.has(signal.ordinal())
                : (present & FrameValues.bit(signal)) != 0;
    }

    /** A gauge's last value, or a counter's increase. */
    public double value(Signal signal) {
        long bit = FrameValues.bit(signal);
        return (present & bit) == 0 ? Double.NaN : values[FrameValues.place(present, bit)];
    }

    public double rate(Signal counter) {
        return seconds > 0 ? value(counter) / seconds : Double.NaN;
    }

    public double low(Signal gauge) {
        return range(gauge, FrameValues.LOW);
    }

    public double high(Signal gauge) {
        return range(gauge, FrameValues.HIGH);
    }

    public double mean(Signal gauge) {
        return range(gauge, FrameValues.MEAN);
    }

    private double range(Signal gauge, int figure) {
        long bit = FrameValues.bit(gauge);
        return (ranged & bit) == 0
                ? value(gauge)
                : values[Long.bitCount(present) + FrameValues.RANGE * FrameValues.place(ranged, bit) + figure];
    }

    /** Empty also when the signal is absent. */
    public Distribution distribution(Signal signal) {
        return requireNonNullElse(distributions.get(signal.ordinal()), Distribution.EMPTY);
    }

    /** Adds up successive frames of one subject, oldest first. */
    public static Frame over(List<Frame> frames) {
        return sum(frames, false);
    }

    /** The same for a frame that is soon dropped. It holds on to its parts, and adds a distribution up only if it is asked for. */
    public static Frame glance(List<Frame> frames) {
        return sum(frames, true);
    }

    private static Frame sum(List<Frame> frames, boolean lazily) {
        if (frames.size() == 1) {
            return frames.get(0);
        }
        Frame[] all = frames.toArray(new Frame[frames.size()]);
        FrameDistributions[] parts = new FrameDistributions[all.length];
        long present = 0;
        for (int part = 0; part < all.length; part++) {
            present |= all[part].present;
            parts[part] = all[part].distributions;
        }
        WindowSum total = new WindowSum(present);
        for (Frame frame : all) {
            total.add(frame, frame.present, frame.ranged, frame.values);
        }
        FrameDistributions.Lazy distributions = new FrameDistributions.Lazy(parts);
        long time = all.length == 0 ? 0 : all[all.length - 1].time;
        return new Frame(total, time, lazily ? distributions : distributions.packed());
    }

    public Builder toBuilder() {
        Builder copy = new Builder(time, seconds).restarted(restarted);
        int next = 0;
        for (long left = present; left != 0; left &= left - 1) {
            copy.values[Long.numberOfTrailingZeros(left)] = values[next++];
        }
        copy.present = present;
        return copy.addDistributions(this);
    }

    public static final class Builder {
        private final long time;
        private final double[] values = new double[FrameValues.COUNT];
        private final @Nullable Distribution[] distributions = new Distribution[Signal.DISTRIBUTIONS];
        private double seconds;
        private boolean restarted;
        private long present;
        private long ranged;
        private double[] ranges = {};

        public Builder(long time, double seconds) {
            this.time = time;
            this.seconds = seconds;
        }

        public Builder restarted(boolean restarted) {
            this.restarted = restarted;
            return this;
        }

        public Builder set(Signal signal, double value) {
            values[FrameValues.index(signal)] = value;
            present = Double.isNaN(value) ? present & ~FrameValues.bit(signal) : present | FrameValues.bit(signal);
            return this;
        }

        /** For a gauge that moved within the frame. */
        public Builder range(Signal gauge, double low, double mean, double high) {
            if (ranges.length == 0) {
                ranges = new double[FrameValues.RANGE * FrameValues.COUNT];
            }
            int range = FrameValues.RANGE * FrameValues.index(gauge);
            ranges[range + FrameValues.LOW] = low;
            ranges[range + FrameValues.HIGH] = high;
            ranges[range + FrameValues.MEAN] = mean;
            ranged |= FrameValues.bit(gauge) & ~FrameValues.COUNTERS;
            return this;
        }

        public double get(Signal signal) {
            return (present & FrameValues.bit(signal)) == 0 ? Double.NaN : values[FrameValues.index(signal)];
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
                Distribution added = frame.distributions.get(i);
                if (added != null) {
                    add(Signal.ALL.get(i), added);
                }
            }
            return this;
        }

        public Frame build() {
            for (long left = ranged; left != 0; left &= left - 1) {
                int index = Long.numberOfTrailingZeros(left);
                for (int at = FrameValues.RANGE * index; at < FrameValues.RANGE * (index + 1); at++) {
                    ranges[at] = Double.isNaN(ranges[at]) ? values[index] : ranges[at];
                }
            }
            return new Frame(this, FrameDistributions.pack(distributions));
        }
    }
}
