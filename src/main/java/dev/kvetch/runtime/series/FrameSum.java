package dev.kvetch.runtime.series;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.RequestSum;
import dev.kvetch.model.topology.Share;
import java.util.Arrays;

/** Adds up what several replicas did over the same seconds. */
final class FrameSum {
    private static final int SIGNALS = Signal.ALL.size();

    private final RequestSum observed = new RequestSum();

    /** For a counter, its rate; for a gauge, its level. */
    private final double[] values = absent();
    /** For a counter, the rise of the members that covered only a part of the span; for a gauge, its mean. */
    private final double[] others = absent();

    private final double[] below = new double[SIGNALS];
    private final double[] above = new double[SIGNALS];
    private final int[] givers = new int[SIGNALS];
    private int members;
    private double longest;

    /** Buckets are added as they came. */
    void observe(Frame frame, Share share) {
        observed.stageOf(share).add(frame);
    }

    /**
     * For a summary, which comes too seldom for every window to hold one. A window without would give the percentiles of
     * the replicas that are read in full, and those are the worst.
     */
    void observePart(Frame frame, double part, Share share) {
        for (Signal signal : Signal.ALL.subList(0, Signal.DISTRIBUTIONS)) {
            if (frame.distribution(signal).count() > 0) {
                observed.stageOf(share).add(signal, frame.distribution(signal).times(part));
            }
        }
    }

    /**
     * @param level gives the gauges
     * @param throughout whether it stands for the whole span. Its counters are then added as rates, because members are
     *     scraped at different moments, and a span may hold two frames of one and none of another.
     */
    void add(Frame span, Frame level, boolean throughout, Share share) {
        members += share.counts(Signal.GPU_COUNT) ? 1 : 0;
        longest = Math.max(longest, span.seconds());
        for (int i = Signal.DISTRIBUTIONS; i < SIGNALS; i++) {
            Signal signal = Signal.ALL.get(i);
            if (!share.counts(signal)) {
                continue;
            }
            if (signal.kind() == Signal.Kind.COUNTER) {
                // A member that has no hits to report must not add its look-ups to the fleet's rate.
                if (signal != Signal.PREFIX_QUERIES || span.has(Signal.PREFIX_HITS)) {
                    double[] sums = throughout ? values : others;
                    sums[i] = Signal.Merge.SUM.with(sums[i], throughout ? span.rate(signal) : span.value(signal));
                }
            } else if (level.has(signal)) {
                givers[i]++;
                values[i] = signal.merge().with(values[i], level.value(signal));
                others[i] = signal.merge().with(others[i], level.mean(signal));
                boolean adds = signal.merge() == Signal.Merge.SUM || signal.merge() == Signal.Merge.MEAN;
                // Members peak at different moments, so a sum is given only the largest swing of any one.
                above[i] = Math.max(above[i], adds ? level.high(signal) - level.mean(signal) : level.high(signal));
                below[i] = Math.max(below[i], adds ? level.mean(signal) - level.low(signal) : 0);
            }
        }
    }

    /** The longest that any member covered; 0 when none had increases. */
    double seconds() {
        return longest;
    }

    Frame.Builder builder(long time, double seconds) {
        Frame.Builder frame = new Frame.Builder(time, seconds);

        for (Signal signal : Signal.ALL.subList(0, Signal.DISTRIBUTIONS)) {
            observed.of(signal).ifPresent(seen -> frame.add(signal, seen));
        }
        for (int i = Signal.DISTRIBUTIONS; i < SIGNALS; i++) {
            Signal signal = Signal.ALL.get(i);
            // All tokens over some of the GPUs would be a wrong cost, not a partial one.
            boolean needsAll =
                    signal == Signal.GPU_COUNT || signal == Signal.GPU_OWN_POWER || signal == Signal.KV_BYTES;
            if (signal.kind() == Signal.Kind.COUNTER) {
                frame.set(signal, Signal.Merge.SUM.with(values[i] * seconds, others[i]));
            } else if (givers[i] > 0 && (!needsAll || givers[i] == members)) {
                double share = signal.merge() == Signal.Merge.MEAN ? givers[i] : 1;
                boolean adds = signal.merge() == Signal.Merge.SUM || signal.merge() == Signal.Merge.MEAN;
                double value = values[i] / share;
                double mean = others[i] / share;
                double low = Math.min(value, mean - below[i] / share);
                double peak = signal.merge() == Signal.Merge.MAX ? above[i] : mean;
                double high = Math.max(value, adds ? mean + above[i] / share : peak);
                frame.set(signal, value);
                if (high > low) {
                    frame.range(signal, low, mean, high);
                }
            }
        }
        return frame;
    }

    private static double[] absent() {
        double[] values = new double[SIGNALS];
        Arrays.fill(values, Double.NaN);
        return values;
    }
}
