package dev.kvetch.diagnosis.baseline;

import java.util.Arrays;
import java.util.List;

/** Textbook estimators. Their figures are NaN when the data cannot give them. */
public final class Statistics {
    /** It turns a median absolute deviation into the standard deviation of a normal distribution. */
    private static final double MAD_TO_SIGMA = 1.4826;

    record Point(double x, double y, double weight) {}

    record Line(double slope, double slopeError) {}

    private Statistics() {}

    /** Of an even number of values, the upper of the middle two. */
    public static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
    }

    /** A standard deviation that outliers do not move. */
    static double robustSpread(double[] values) {
        double median = median(values);
        return MAD_TO_SIGMA
                * median(Arrays.stream(values)
                        .map(value -> Math.abs(value - median))
                        .toArray());
    }

    /** By weighted least squares. */
    static Line fit(List<Point> points) {
        double weight = points.stream().mapToDouble(Point::weight).sum();
        double meanX =
                points.stream().mapToDouble(point -> point.x * point.weight).sum() / weight;
        double meanY =
                points.stream().mapToDouble(point -> point.y * point.weight).sum() / weight;
        double xx = 0;
        double xy = 0;
        double yy = 0;
        for (Point point : points) {
            xx += point.weight * (point.x - meanX) * (point.x - meanX);
            xy += point.weight * (point.x - meanX) * (point.y - meanY);
            yy += point.weight * (point.y - meanY) * (point.y - meanY);
        }
        double slope = xy / xx;
        return new Line(
                slope,
                points.size() > 2 ? Math.sqrt(Math.max(0, yy - slope * xy) / (points.size() - 2) / xx) : Double.NaN);
    }
}
