package dev.kvetch.model.metric;

import java.util.Arrays;

/** Adds up the counters and gauges of successive frames, in the layout of {@link FrameValues}. */
final class WindowSum {
    final long present;
    double seconds;
    boolean restarted;

    private final double[] values;
    private final double[] lows;
    private final double[] highs;
    private final double[] weighted;
    private final double[] weights;

    /** @param present the signals that any of the frames has */
    WindowSum(long present) {
        this.present = present;
        int count = Long.bitCount(present);
        values = new double[count];
        lows = new double[count];
        highs = new double[count];
        weighted = new double[count];
        weights = new double[count];
    }

    void add(Frame frame, long has, long ranged, double[] own) {
        seconds += frame.seconds();
        restarted |= frame.restarted();
        // A frame with no span still has gauges, and they count when no other frame has any.
        double weight = Math.max(frame.seconds(), 0.001);
        int next = 0;
        int range = ranged == 0 ? 0 : Long.bitCount(has);
        int place = 0;
        for (long left = present; left != 0; left &= left - 1, place++) {
            long bit = left & -left;
            if ((has & bit) == 0) {
                continue;
            }
            double value = own[next++];
            if ((FrameValues.COUNTERS & bit) != 0) {
                values[place] += value;
                continue;
            }
            boolean moved = (ranged & bit) != 0;
            double low = moved ? own[range + FrameValues.LOW] : value;
            double high = moved ? own[range + FrameValues.HIGH] : value;
            boolean first = weights[place] == 0;
            values[place] = value;
            if (first || low < lows[place]) {
                lows[place] = low;
            }
            if (first || high > highs[place]) {
                highs[place] = high;
            }
            weighted[place] += weight * (moved ? own[range + FrameValues.MEAN] : value);
            weights[place] += weight;
            range += moved ? FrameValues.RANGE : 0;
        }
    }

    /** The gauges that moved. */
    long ranged() {
        long ranged = 0;
        int place = 0;
        for (long left = present; left != 0; left &= left - 1, place++) {
            ranged |= lows[place] == highs[place] ? 0 : left & -left;
        }
        return ranged;
    }

    double[] packed(long ranged) {
        double[] packed = Arrays.copyOf(values, values.length + FrameValues.RANGE * Long.bitCount(ranged));
        int range = values.length;
        for (int place = 0; place < values.length; place++) {
            if (lows[place] != highs[place]) {
                packed[range + FrameValues.LOW] = lows[place];
                packed[range + FrameValues.HIGH] = highs[place];
                packed[range + FrameValues.MEAN] = weighted[place] / weights[place];
                range += FrameValues.RANGE;
            }
        }
        return packed;
    }
}
