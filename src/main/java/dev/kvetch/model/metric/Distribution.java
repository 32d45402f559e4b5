package dev.kvetch.model.metric;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Observations from any number of histograms. Those with equal bounds are added up; the others stay side by side, so
 * that a mixed fleet, or a server whose buckets changed, loses no detail.
 */
public record Distribution(List<Histogram> parts) {
    public static final Distribution EMPTY = new Distribution(List.of());

    public static Distribution of(Histogram histogram) {
        return histogram.count() > 0 ? new Distribution(List.of(histogram)) : EMPTY;
    }

    public Distribution plus(Distribution other) {
        if (parts.isEmpty() || other.parts.isEmpty()) {
            return parts.isEmpty() ? other : this;
        }
        return new Total().add(this).add(other).distribution();
    }

    /** Adds many up. */
    static final class Total {
        private final List<Histogram.Total> totals = new ArrayList<>(1);

        Total add(Distribution added) {
            for (int part = 0; part < added.parts.size(); part++) {
                Histogram histogram = added.parts.get(part);
                of(histogram.bounds()).add(histogram);
            }
            return this;
        }

        Histogram.Total of(double[] bounds) {
            for (int i = 0; i < totals.size(); i++) {
                if (Arrays.equals(totals.get(i).bounds, bounds)) {
                    return totals.get(i);
                }
            }
            totals.add(new Histogram.Total(bounds));
            return totals.get(totals.size() - 1);
        }

        Distribution distribution() {
            if (totals.isEmpty()) {
                return EMPTY;
            }
            return new Distribution(
                    totals.size() == 1
                            ? List.of(totals.get(0).histogram())
                            : totals.stream().map(Histogram.Total::histogram).toList());
        }
    }

    public Distribution times(double share) {
        return new Distribution(parts.stream().map(part -> part.times(share)).toList());
    }

    public double count() {
        double count = 0;
        for (Histogram part : parts) {
            count += part.count();
        }
        return count;
    }

    public double sum() {
        double sum = 0;
        for (Histogram part : parts) {
            sum += part.sum();
        }
        return sum;
    }

    /** NaN when there is no observation. */
    public double mean() {
        return sum() / count();
    }

    /** Without the parts that have only a mean. */
    public Distribution bucketed() {
        return new Distribution(parts.stream().filter(Histogram::hasBounds).toList());
    }

    /** False when the buckets need a far larger sum than the server gave, as when the upper ones were left out. */
    public boolean consistent() {
        double least = 0;
        for (Histogram part : parts) {
            for (int bucket = 0; bucket < part.buckets(); bucket++) {
                least += part.count(bucket) * part.low(bucket);
            }
        }
        return !(sum() < 0.75 * least) || count() < 10;
    }

    /** A value that no observation exceeds. */
    public double ceiling() {
        double ceiling = 0;
        for (Histogram part : parts) {
            int bucket = part.buckets() - 1;
            while (bucket > 0 && part.count(bucket) == 0) {
                bucket--;
            }
            ceiling = Math.max(ceiling, part.high(bucket));
        }
        return ceiling;
    }

    /** Observations that are certainly at or under the limit: those in buckets that end there or before. */
    public double countWithin(double limit) {
        double within = 0;
        for (Histogram part : parts) {
            for (int bucket = 0; part.high(bucket) <= limit && bucket < part.buckets() - 1; bucket++) {
                within += part.count(bucket);
            }
        }
        return within;
    }

    /** Observations that are certainly above the limit: those in buckets that begin at or past it. */
    public double countAbove(double limit) {
        double above = 0;
        for (Histogram part : parts) {
            for (int bucket = part.buckets() - 1; bucket > 0 && part.low(bucket) >= limit; bucket--) {
                above += part.count(bucket);
            }
        }
        return above;
    }
}
