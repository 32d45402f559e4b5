package dev.kvetch.capacity.predict;

/** Latencies in buckets that are 3% wide, with their exact mean. */
final class Tally {
    private static final double SHORTEST = 1e-4;
    private static final double LOG_WIDTH = 0.03;

    private final double[] counts = new double[720];
    private double count;
    private double sum;

    void add(double seconds, double times) {
        int bucket = seconds > SHORTEST ? (int) (Math.log(seconds / SHORTEST) / LOG_WIDTH) : 0;
        counts[Math.min(bucket, counts.length - 1)] += times;
        count += times;
        sum += seconds * times;
    }

    /** NaN when it is empty. */
    double mean() {
        return sum / count;
    }

    double at(double quantile) {
        double left = quantile * count;
        for (int bucket = 0; bucket < counts.length; bucket++) {
            if (counts[bucket] > 0 && left <= counts[bucket]) {
                return SHORTEST * Math.exp((bucket + left / counts[bucket]) * LOG_WIDTH);
            }
            left -= counts[bucket];
        }
        return Double.NaN;
    }
}
