package dev.kvetch.diagnosis;

import java.util.List;

/** A weighted least-squares line. Its figures are NaN when the points cannot give them. */
record Line(double slope, double slopeError) {
    record Point(double x, double y, double weight) {}

    static Line through(List<Point> points) {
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
