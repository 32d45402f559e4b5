package dev.kvetch.model.metric;

/**
 * The layout of a frame's counters and gauges. A fleet keeps tens of thousands of frames and an engine gives a third of
 * the signals, so only those are kept: first their values, and then the low, high and mean of each gauge that moved. A
 * signal's place is the number of lower bits in a mask.
 */
final class FrameValues {
    static final int COUNT = Signal.ALL.size() - Signal.DISTRIBUTIONS;
    static final int LOW = 0;
    static final int HIGH = 1;
    static final int MEAN = 2;
    static final int RANGE = 3;

    static final long COUNTERS = Signal.ALL.stream()
            .filter(signal -> signal.kind() == Signal.Kind.COUNTER)
            .mapToLong(FrameValues::bit)
            .sum();

    static {
        if (COUNT > Long.SIZE) {
            throw new IllegalStateException("A frame's mask has room for 64 counters and gauges.");
        }
    }

    private FrameValues() {}

    static int index(Signal signal) {
        return signal.ordinal() - Signal.DISTRIBUTIONS;
    }

    /** None for a distribution. */
    static long bit(Signal signal) {
        return index(signal) < 0 ? 0 : 1L << index(signal);
    }

    static int place(long mask, long bit) {
        return Long.bitCount(mask & (bit - 1));
    }

    /**
     * @param values by index
     * @param ranges {@link #RANGE} figures for each index; may be empty when none is {@code ranged}
     */
    static double[] pack(long present, double[] values, long ranged, double[] ranges) {
        double[] packed = new double[Long.bitCount(present) + RANGE * Long.bitCount(ranged)];
        int at = 0;
        for (long left = present; left != 0; left &= left - 1) {
            packed[at++] = values[Long.numberOfTrailingZeros(left)];
        }
        for (long left = ranged; left != 0; left &= left - 1, at += RANGE) {
            System.arraycopy(ranges, RANGE * Long.numberOfTrailingZeros(left), packed, at, RANGE);
        }
        return packed;
    }
}
