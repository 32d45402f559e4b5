package dev.kvetch.model.metric;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Measured values, each known exactly, as probes give them. Every figure is NaN when there are none. */
public final class Exact {
    private final double[] sorted;

    private Exact(double[] sorted) {
        this.sorted = sorted;
    }

    public static Exact of(DoubleStream values) {
        return new Exact(values.sorted().toArray());
    }

    public int count() {
        return sorted.length;
    }

    /** By nearest rank, so that it is a value that was seen. */
    public double at(double quantile) {
        return sorted.length == 0
                ? Double.NaN
                : sorted[Math.max(0, (int) Math.ceil(quantile * sorted.length - 1e-9) - 1)];
    }

    public double median() {
        return at(0.5);
    }

    public double max() {
        return at(1);
    }

    public double mean() {
        return Arrays.stream(sorted).average().orElse(Double.NaN);
    }

    public double deviation() {
        double mean = mean();
        return sorted.length < 2
                ? Double.NaN
                : Math.sqrt(Arrays.stream(sorted)
                                .map(value -> (value - mean) * (value - mean))
                                .sum()
                        / (sorted.length - 1));
    }

    /** The chance that one of these is larger than one of the others: 0.5 when they are alike, 1 when they never overlap. */
    public double exceeds(Exact others) {
        double larger = 0;
        int below = 0;
        for (double value : sorted) {
            while (below < others.sorted.length && others.sorted[below] < value) {
                below++;
            }
            larger += below;
        }
        return larger / sorted.length / others.sorted.length;
    }
}
