package dev.kvetch.model.metric;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Percentiles of a distribution. The bounds are certain; the value between them is an estimate. */
public final class Quantiles {
    private static final int BISECTIONS = 32;

    public enum Method {
        /** Shapes each bucket by its neighbours and by the histogram's exact sum. */
        FITTED,
        /** Spreads each bucket evenly, as Prometheus's {@code histogram_quantile} does. */
        LINEAR;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final List<Histogram> parts;
    private final Method method;
    private final double count;
    private final List<BucketShapes> shapes;

    /** The distribution must hold at least one observation in a histogram with bounds. */
    public Quantiles(Distribution distribution, Method method) {
        Distribution bucketed = distribution.bucketed();
        this.parts = bucketed.parts();
        this.method = method;
        this.count = bucketed.count();
        this.shapes =
                method == Method.FITTED ? parts.stream().map(BucketShapes::new).toList() : List.of();
    }

    /** @param quantile 0..1 */
    public Percentile at(double quantile) {
        // The percentile is the observation of this rank. The tolerance keeps 0.95 × 20 from counting as more than 19.
        double rank = Math.min(count, Math.max(1, Math.ceil(quantile * count - 1e-9)));
        double low = edge(rank, false);
        double high = edge(rank, true);
        if (Double.isInfinite(high) || high <= low) {
            return new Percentile(low, low, high);
        }
        if (method == Method.FITTED
                && count == 1
                && parts.get(0).sum() >= low
                && parts.get(0).sum() <= high) {
            return new Percentile(parts.get(0).sum(), low, high);
        }
        double wanted = method == Method.LINEAR ? quantile * count : rank - 0.5;
        if (parts.size() == 1 && method == Method.FITTED) {
            return new Percentile(inOneBucket(wanted, high), low, high);
        }
        double from = low;
        double to = high;
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (from + to) / 2;
            if (countBelow(middle) < wanted) {
                from = middle;
            } else {
                to = middle;
            }
        }
        return new Percentile(to, low, high);
    }

    private double inOneBucket(double wanted, double high) {
        Histogram part = parts.get(0);
        double below = 0;
        int bucket = 0;
        while (part.high(bucket) < high) {
            below += part.count(bucket++);
        }
        return Math.max(
                part.low(bucket), Math.min(high, shapes.get(0).valueAt(bucket, (wanted - below) / part.count(bucket))));
    }

    /** Where the observation of this rank would be if every observation sat at its bucket's lower or upper edge. */
    private double edge(double rank, boolean upper) {
        if (parts.size() == 1) {
            Histogram part = parts.get(0);
            int bucket = 0;
            for (double seen = part.count(0); seen < rank && bucket + 1 < part.buckets(); seen += part.count(bucket)) {
                bucket++;
            }
            return upper ? part.high(bucket) : part.low(bucket);
        }
        Map<Double, Double> atEdge = new TreeMap<>();
        for (Histogram part : parts) {
            for (int bucket = 0; bucket < part.buckets(); bucket++) {
                if (part.count(bucket) > 0) {
                    atEdge.merge(upper ? part.high(bucket) : part.low(bucket), part.count(bucket), Double::sum);
                }
            }
        }
        double seen = 0;
        double edge = Double.NaN;
        for (Map.Entry<Double, Double> entry : atEdge.entrySet()) {
            if (seen < rank) {
                edge = entry.getKey();
                seen += entry.getValue();
            }
        }
        return edge;
    }

    /** The observations at or under the value. Inside a bucket it is an estimate. */
    public double countBelow(double value) {
        double below = 0;
        for (int index = 0; index < parts.size(); index++) {
            Histogram part = parts.get(index);
            int bucket = 0;
            while (part.high(bucket) <= value) {
                below += part.count(bucket++);
            }
            if (part.count(bucket) > 0 && value > part.low(bucket)) {
                below += part.count(bucket)
                        * (method == Method.LINEAR
                                ? (value - part.low(bucket)) / (part.high(bucket) - part.low(bucket))
                                : shapes.get(index).shareBelow(bucket, value));
            }
        }
        return below;
    }
}
