package dev.kvetch.ingest.frames;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.profile.Mapping;
import dev.kvetch.ingest.exposition.Numbers;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Histogram;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** Where one histogram's buckets, sum and count are in a scrape. A missing index is -1. */
final class HistogramIndexes {
    private final double[] bounds;
    private final int[] buckets;
    private final int total;
    private final int sum;
    private final double scale;

    private HistogramIndexes(double[] bounds, int[] buckets, int total, int sum, double scale) {
        this.bounds = bounds;
        this.buckets = buckets;
        this.total = total;
        this.sum = sum;
        this.scale = scale;
    }

    /** @param copies the series of one histogram, as every rank wrote it, the lowest rank first */
    static Optional<HistogramIndexes> of(List<Slice.Member> copies, Mapping.Buckets source) {
        TreeMap<Double, Integer> byBound = new TreeMap<>();
        int count = -1;
        int sum = -1;
        for (Slice.Member member : copies) {
            double bound = Numbers.parseOrNaN(member.series().label("le"));
            if (member.name().endsWith("_bucket") && !Double.isNaN(bound)) {
                byBound.putIfAbsent(bound + 0.0, member.index());
            } else if (member.name().endsWith("_count") && count < 0) {
                count = member.index();
            } else if (member.name().endsWith("_sum") && sum < 0) {
                sum = member.index();
            }
        }
        byBound.remove(Double.NEGATIVE_INFINITY);
        int total = requireNonNullElse(byBound.remove(Double.POSITIVE_INFINITY), count);
        if (total < 0 || (byBound.isEmpty() && sum < 0)) {
            return Optional.empty();
        }
        return Optional.of(new HistogramIndexes(
                byBound.keySet().stream()
                        .mapToDouble(bound -> bound * source.scale())
                        .toArray(),
                byBound.values().stream().mapToInt(Integer::intValue).toArray(),
                total,
                sum,
                source.scale()));
    }

    boolean hasBounds() {
        return bounds.length > 0;
    }

    /** {@code isNew} tells the series that were not in the scrape before. */
    Distribution read(double[] cumulative, IntPredicate isNew) {
        if (!(cumulative[total] > 0)) {
            return Distribution.EMPTY;
        }
        double[] counts = new double[buckets.length + 1];
        double[] known = bounds;
        int kept = 0;
        double below = 0;
        for (int bucket = 0; bucket < buckets.length; bucket++) {
            double upTo = cumulative[buckets[bucket]];
            // A bound that joined a running histogram has no earlier value to rise from. Its neighbour takes its share.
            if (Double.isNaN(upTo) || (isNew.test(buckets[bucket]) && !isNew.test(total))) {
                known = Arrays.equals(known, bounds) ? bounds.clone() : known;
                known[bucket] = Double.NaN;
                continue;
            }
            // A scrape is not atomic, so a bucket can be one observation ahead of the next.
            counts[kept] = Math.max(0, Math.min(upTo, cumulative[total]) - below);
            below += counts[kept++];
        }
        counts[kept] = cumulative[total] - below;
        if (kept < buckets.length) {
            known = Arrays.stream(known).filter(bound -> !Double.isNaN(bound)).toArray();
            counts = Arrays.copyOf(counts, kept + 1);
        }
        return Distribution.of(new Histogram(known, counts, sum < 0 ? Double.NaN : cumulative[sum] * scale));
    }
}
