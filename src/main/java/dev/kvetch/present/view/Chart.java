package dev.kvetch.present.view;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** A chart as data, for a page or a screen to draw. Places along the bottom run from 0 to 1. */
public record Chart(
        String title,
        Unit unit,
        List<Line> lines,
        List<Tick> ticks,
        List<Band> bands,
        List<Tick> marks,
        Optional<Limit> limit,
        List<Range> ranges) {
    public Chart(
            String title,
            Unit unit,
            List<Line> lines,
            List<Tick> ticks,
            List<Band> bands,
            List<Tick> marks,
            Optional<Limit> limit) {
        this(title, unit, lines, ticks, bands, marks, limit, List.of());
    }

    /** The interval around the first line at one place. It may reach past the top of the scale. */
    public record Range(double place, double low, double high) {}

    /** NaN breaks a line. A point that is {@code hollow} lies outside the SLO. */
    public record Point(double place, double value, boolean hollow) {}

    /** @param colour its place among the series' colours */
    public record Line(String label, List<Point> points, int colour, boolean dashed, boolean dotted) {}

    public record Tick(double place, String label) {}

    public record Band(double from, double to, String label, Health health) {}

    public record Limit(double value, String label) {}

    /** Around the intervals, as pairs of a place along the bottom and one up the side. */
    public List<Point> outline(Scale scale) {
        List<Point> outline = new ArrayList<>();
        for (Range range : ranges) {
            outline.add(outline.size() / 2, new Point(range.place(), Math.min(1, scale.place(range.high())), false));
            outline.add(outline.size() / 2 + 1, new Point(range.place(), Math.max(0, scale.place(range.low())), false));
        }
        return outline;
    }

    /** Latencies that span orders of magnitude get a logarithmic axis. */
    public Scale scale(int mostTicks) {
        DoubleSummaryStatistics values = DoubleStream.concat(
                        lines.stream().flatMap(line -> line.points().stream()).mapToDouble(Point::value),
                        limit.stream().mapToDouble(Limit::value))
                .filter(value -> value > 0 && Double.isFinite(value))
                .summaryStatistics();
        double top = values.getCount() == 0 ? 0 : values.getMax() * 1.12;
        return unit == Unit.SECONDS && top / values.getMin() >= 15
                ? Scale.logarithmic(values.getMin(), top, mostTicks)
                : Scale.linear(top, unit, mostTicks);
    }
}
