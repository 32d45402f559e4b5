package dev.kvetch.model.metric;

import org.jspecify.annotations.Nullable;

/**
 * A guess at how a histogram's observations lie inside its buckets.
 *
 * <p>Latencies and lengths are close to log-normal, at least piece by piece. So each bucket first gets the piece of a
 * log-normal curve that joins the cumulative shares at its two edges. Then all of them are tilted together until their
 * total is the histogram's exact sum, which is the least change that honours it. Wide buckets give the most.
 */
final class BucketShapes {
    private static final int CELLS = 24;
    private static final int TILT_STEPS = 30;

    /** The spread, in natural logarithms, that is assumed where the counts say nothing about it. */
    private static final double USUAL_SPREAD = 0.5;

    /** A bucket cut into cells of equal width on a log scale. The weights add up to 1. */
    private static final class Shape {
        final double count;
        final double[] edges = new double[CELLS + 1];
        final double[] prior = new double[CELLS];
        final double[] weights = new double[CELLS];

        /** {@code fromScore} and {@code toScore} are the standard normal scores at the two ends. */
        Shape(double count, double from, double to, double fromScore, double toScore) {
            this.count = count;
            double step = Math.pow(to / from, 1.0 / CELLS);
            edges[0] = from;
            for (int cell = 0; cell < CELLS; cell++) {
                edges[cell + 1] = edges[cell] * step;
                double score = fromScore + (toScore - fromScore) * (cell + 0.5) / CELLS;
                prior[cell] = -score * score / 2;
            }
        }

        double centre(int cell) {
            return (edges[cell] + edges[cell + 1]) / 2;
        }

        /** Weighs each cell by exp(tilt × value), and adds the sum and its variance to {@code moments}. */
        void tilt(double tilt, double[] moments) {
            double peak = Double.NEGATIVE_INFINITY;
            for (int cell = 0; cell < CELLS; cell++) {
                weights[cell] = prior[cell] + tilt * centre(cell);
                peak = Math.max(peak, weights[cell]);
            }
            double total = 0;
            for (int cell = 0; cell < CELLS; cell++) {
                weights[cell] = Math.exp(weights[cell] - peak);
                total += weights[cell];
            }
            double mean = 0;
            double square = 0;
            for (int cell = 0; cell < CELLS; cell++) {
                weights[cell] /= total;
                mean += weights[cell] * centre(cell);
                square += weights[cell] * centre(cell) * centre(cell);
            }
            moments[0] += count * mean;
            moments[1] += count * Math.max(0, square - mean * mean);
        }
    }

    private final Histogram histogram;
    private final @Nullable Shape[] shapes;

    BucketShapes(Histogram histogram) {
        this.histogram = histogram;
        this.shapes = new Shape[histogram.buckets()];
        double below = 0;
        for (int bucket = 0; bucket < shapes.length; bucket++) {
            double count = histogram.count(bucket);
            if (count > 0 && histogram.high(bucket) > 0) {
                shapes[bucket] = shape(bucket, score(below), score(below + count));
            }
            below += count;
        }
        matchSum();
    }

    double shareBelow(int bucket, double value) {
        Shape shape = shapes[bucket];
        if (shape == null) {
            return 1;
        }
        double share = 0;
        for (int cell = 0; cell < CELLS && value > shape.edges[cell]; cell++) {
            share += shape.weights[cell]
                    * Math.min(1, (value - shape.edges[cell]) / (shape.edges[cell + 1] - shape.edges[cell]));
        }
        return share;
    }

    /** The inverse of {@link #shareBelow}. */
    double valueAt(int bucket, double share) {
        Shape shape = shapes[bucket];
        if (shape == null) {
            return histogram.high(bucket);
        }
        double left = share;
        for (int cell = 0; cell < CELLS; cell++) {
            if (left <= shape.weights[cell] && shape.weights[cell] > 0) {
                return shape.edges[cell]
                        + Math.max(0, left) / shape.weights[cell] * (shape.edges[cell + 1] - shape.edges[cell]);
            }
            left -= shape.weights[cell];
        }
        return shape.edges[CELLS];
    }

    private Shape shape(int bucket, double fromScore, double toScore) {
        double count = histogram.count(bucket);
        double low = histogram.low(bucket);
        double high = histogram.high(bucket);
        if (Double.isInfinite(high)) {
            double from = Math.max(low, Double.MIN_NORMAL);
            double reach = Double.isNaN(histogram.sum()) ? 0 : histogram.sum() / count;
            return new Shape(count, from, 4 * Math.max(from, reach), fromScore, toScore);
        }
        if (low > 0) {
            // A bucket that holds nearly all is a narrow peak, and the rest are stragglers that say little about its
            // width.
            double sharper = count >= 0.9 * histogram.count() ? 1.5 : 1;
            return new Shape(count, low, high, fromScore, toScore * sharper);
        }
        // The bucket that starts at zero can hide values a thousand times below its bound. Only the sum can place them.
        double mean = meanLeftFor(bucket);
        double median = Double.isNaN(mean)
                ? high / Math.exp(USUAL_SPREAD * toScore)
                : mean / Math.exp(USUAL_SPREAD * USUAL_SPREAD / 2);
        double from = Math.min(median, high) / Math.exp(4 * USUAL_SPREAD);
        double to = Math.min(high, median * Math.exp(4 * USUAL_SPREAD));
        return new Shape(count, from, to, Math.log(from / median) / USUAL_SPREAD, Math.log(to / median) / USUAL_SPREAD);
    }

    /** The bucket's mean once the others have taken their part of the sum; NaN when their part is too uncertain. */
    private double meanLeftFor(int bucket) {
        double others = 0;
        double variance = 0;
        for (int other = bucket + 1; other < histogram.buckets(); other++) {
            if (histogram.count(other) > 0) {
                double width = histogram.high(other) - histogram.low(other);
                others += histogram.count(other) * (histogram.low(other) + 0.4 * width);
                variance +=
                        histogram.count(other) * width * width / 12 + Math.pow(histogram.count(other) * width / 10, 2);
            }
        }
        double high = histogram.high(bucket);
        double doubt = Math.sqrt(variance) / histogram.count(bucket);
        double mean = (histogram.sum() - others) / histogram.count(bucket);
        return doubt < high / 8 ? Math.min(high, Math.max(mean, Math.max(doubt / 2, high * 1e-9))) : Double.NaN;
    }

    /** The standard normal score of a cumulative count (Tukey's approximation), kept finite at both ends. */
    private double score(double cumulative) {
        double share = (cumulative + 0.2) / (histogram.count() + 0.4);
        return 4.91 * (Math.pow(share, 0.14) - Math.pow(1 - share, 0.14));
    }

    /** Newton's method, kept inside a bracket. A sum that the buckets cannot hold ends at the nearest that they can. */
    private void matchSum() {
        double tilt = 0;
        double tooLow = Double.NEGATIVE_INFINITY;
        double tooHigh = Double.POSITIVE_INFINITY;
        for (int step = 0; step < TILT_STEPS; step++) {
            double[] moments = new double[2];
            for (Shape shape : shapes) {
                if (shape != null) {
                    shape.tilt(tilt, moments);
                }
            }
            double missing = histogram.sum() - moments[0];
            double next = tilt + missing / moments[1];
            if (!(Math.abs(missing) > 1e-3 * moments[0]) || !Double.isFinite(next * moments[0])) {
                return;
            }
            if (missing > 0) {
                tooLow = tilt;
            } else {
                tooHigh = tilt;
            }
            tilt = next > tooLow && next < tooHigh ? next : (tooLow + tooHigh) / 2;
            if (!Double.isFinite(tilt)) {
                return;
            }
        }
    }
}
