package dev.kvetch.model.metric;

import java.util.Arrays;

/** Observations counted in buckets, with their exact sum. With no bounds, only the mean is known. */
public final class Histogram {
    private static final double[] NO_BOUNDS = {};

    private final double[] bounds;

    /** From bucket {@code first} to the last that holds anything. A scrape fills a few of some dozens, and many are kept. */
    private final double[] counts;

    private final int first;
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
        this(bounds, counts, 0, sum);
        if (counts.length != bounds.length + 1) {
            throw new IllegalArgumentException(bounds.length + " bounds need " + (bounds.length + 1) + " counts");
        }
    }

    private Histogram(double[] bounds, double[] some, int offset, double sum) {
        int from = 0;
        int to = some.length;
        while (to > 0 && some[to - 1] == 0) {
            to--;
        }
        while (from < to && some[from] == 0) {
            from++;
        }
        this.bounds = bounds;
        this.counts = to - from == some.length ? some : Arrays.copyOfRange(some, from, to);
        this.first = offset + from;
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

    Histogram times(double share) {
        return new Histogram(
                bounds, Arrays.stream(counts).map(inBucket -> inBucket * share).toArray(), first, sum * share);
    }

    public int buckets() {
        return bounds.length + 1;
    }

    public double low(int bucket) {
        return bucket == 0 ? Math.min(0, high(0)) : bounds[bucket - 1];
    }

    /** Infinite for the last bucket. */
    public double high(int bucket) {
        return bucket == bounds.length ? Double.POSITIVE_INFINITY : bounds[bucket];
    }

    public double count(int bucket) {
        return bucket < first || bucket >= first + counts.length ? 0 : counts[bucket - first];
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

    int packedSize() {
        int size = PackedNumbers.size(first) + PackedNumbers.size(sum);
        for (double inBucket : counts) {
            size += PackedNumbers.size(inBucket);
        }
        return size;
    }

    /**
     * Writes its first bucket, its sum and its counts. The bounds are left out, since many histograms share them.
     *
     * @return where they end
     */
    int pack(byte[] into, int from) {
        int at = PackedNumbers.put(into, PackedNumbers.put(into, from, first), sum);
        for (double inBucket : counts) {
            at = PackedNumbers.put(into, at, inBucket);
        }
        return at;
    }

    static Histogram unpack(double[] bounds, byte[] packed, int from, int to) {
        int sumAt = PackedNumbers.next(packed, from);
        int countsAt = PackedNumbers.next(packed, sumAt);
        int length = 0;
        for (int at = countsAt; at < to; at = PackedNumbers.next(packed, at)) {
            length++;
        }
        double[] counts = new double[length];
        for (int at = countsAt, bucket = 0; at < to; at = PackedNumbers.next(packed, at)) {
            counts[bucket++] = PackedNumbers.get(packed, at);
        }
        return new Histogram(bounds, counts, (int) PackedNumbers.get(packed, from), PackedNumbers.get(packed, sumAt));
    }

    double[] bounds() {
        return bounds;
    }

    /** Adds up histograms with the same bounds, and makes nothing on the way. */
    static final class Total {
        final double[] bounds;
        private final double[] counts;
        private double sum;

        Total(double[] bounds) {
            this.bounds = bounds;
            counts = new double[bounds.length + 1];
        }

        void add(Histogram other) {
            for (int i = 0; i < other.counts.length; i++) {
                counts[other.first + i] += other.counts[i];
            }
            sum += other.sum;
        }

        void add(byte[] packed, int from, int to) {
            int bucket = (int) PackedNumbers.get(packed, from);
            int sumAt = PackedNumbers.next(packed, from);
            sum += PackedNumbers.get(packed, sumAt);
            for (int at = PackedNumbers.next(packed, sumAt); at < to; at = PackedNumbers.next(packed, at)) {
                counts[bucket++] += PackedNumbers.get(packed, at);
            }
        }

        /** Counts with an empty end are copied as they are trimmed. */
        Histogram histogram() {
            return new Histogram(
                    bounds, counts[0] == 0 || counts[bounds.length] == 0 ? counts : counts.clone(), 0, sum);
        }
    }
}
