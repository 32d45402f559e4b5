package dev.kvetch.model.result;

import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gaps between an answer's chunks, counted by length. They are kept to the millisecond, and to a tenth of one below 10 ms. */
public final class Gaps {
    public static final Gaps NONE = new Gaps(new TreeMap<>());

    private static final double TICKS_A_SECOND = 10_000;

    /** Ascending. Arrays, because the window holds every request of dozens of runs. */
    private final int[] ticks;

    private final int[] counts;

    private Gaps(SortedMap<Integer, Integer> counted) {
        ticks = counted.keySet().stream().mapToInt(Integer::intValue).toArray();
        counts = counted.values().stream().mapToInt(Integer::intValue).toArray();
    }

    public static Gaps of(DoubleStream seconds) {
        SortedMap<Integer, Integer> counted = new TreeMap<>();
        seconds.forEach(gap -> counted.merge(
                (int) (gap < 0.01 ? Math.round(gap * TICKS_A_SECOND) : 10 * Math.round(gap * 1000)), 1, Integer::sum));
        return new Gaps(counted);
    }

    public static Gaps sum(Stream<Gaps> all) {
        SortedMap<Integer, Integer> counted = new TreeMap<>();
        all.forEach(gaps -> IntStream.range(0, gaps.ticks.length)
                .forEach(i -> counted.merge(gaps.ticks[i], gaps.counts[i], Integer::sum)));
        return new Gaps(counted);
    }

    /** The reverse of {@link #pairs}. */
    public static Gaps ofPairs(List<Double> pairs) {
        SortedMap<Integer, Integer> counted = new TreeMap<>();
        for (int i = 0; i + 1 < pairs.size(); i += 2) {
            counted.merge(
                    (int) Math.round(pairs.get(i) * TICKS_A_SECOND),
                    pairs.get(i + 1).intValue(),
                    Integer::sum);
        }
        return new Gaps(counted);
    }

    /** A length in seconds, how often it came, the next length, and so on. */
    public List<Double> pairs() {
        return IntStream.range(0, ticks.length)
                .boxed()
                .flatMap(i -> Stream.of(ticks[i] / TICKS_A_SECOND, (double) counts[i]))
                .toList();
    }

    /** By nearest rank; NaN when there is no gap. */
    public double at(double quantile) {
        double left = Math.ceil(quantile * Arrays.stream(counts).asLongStream().sum() - 1e-9);
        for (int i = 0; i < ticks.length; i++) {
            left -= counts[i];
            if (left <= 0) {
                return ticks[i] / TICKS_A_SECOND;
            }
        }
        return Double.NaN;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Gaps gaps && Arrays.equals(ticks, gaps.ticks) && Arrays.equals(counts, gaps.counts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(ticks) + Arrays.hashCode(counts);
    }
}
