package dev.kvetch.model;

import java.util.Arrays;

/** Observations counted in buckets, with their exact sum. With no bounds, only the mean is known. */
public final class Histogram {
    private static final double[] NO_BOUNDS = {};

    private final double[] bounds;
    private final double[] counts;
    private final double count;
    private final double sum;

    /**
     * Takes the arrays over; the caller must not change them afterwards.
     *
     * @param bounds the finite upper bounds, ascending
     * @param counts the observations in each bucket (not cumulative), and last those above the top bound
     * @param sum NaN when the server gives none
     */
    public Histogram(double[] bounds, double[] counts, double sum) {
        if (counts.length != bounds.length + 1) {
            throw new IllegalArgumentException(bounds.length + " bounds need " + (bounds.length + 1) + " counts");
        }
        this.bounds = bounds;
        this.counts = counts;
        this.sum = sum;
        double total = 0;
        for (double inBucket : counts) {
            total += inBucket;
        }
        this.count = total;
    }

    public static Histogram meanOnly(double count, double sum) {
        return new Histogram(NO_BOUNDS, new double[] {count}, sum);
    }

    public int buckets() {
        return counts.length;
    }

    public double low(int bucket) {
        return bucket == 0 ? Math.min(0, high(0)) : bounds[bucket - 1];
    }

    /** Infinite for the last bucket. */
    public double high(int bucket) {
        return bucket == bounds.length ? Double.POSITIVE_INFINITY : bounds[bucket];
    }

    public double count(int bucket) {
        return counts[bucket];
    }

    public double count() {
        return count;
    }

    public double sum() {
        return sum;
    }

    public boolean hasBounds() {
        return bounds.length > 0;
    }

    public boolean hasBounds(double[] others) {
        return Arrays.equals(bounds, others);
    }

    boolean sameBounds(Histogram other) {
        return Arrays.equals(bounds, other.bounds);
    }

    Histogram plus(Histogram other) {
        double[] total = counts.clone();
        for (int i = 0; i < total.length; i++) {
            total[i] += other.counts[i];
        }
        return new Histogram(bounds, total, sum + other.sum);
    }
}
