package dev.kvetch.present.document;

import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.Scale;
import java.util.List;
import java.util.Locale;

/** Draws a chart inline in a page. */
final class Svg {
    private static final List<String> COLOURS = List.of("#2f9bbd", "#1553c7", "#9148dd", "#5d6b7c");
    private static final double WIDTH = 480;
    private static final double HEIGHT = 230;
    private static final double LEFT = 54;
    private static final double TOP = 28;
    private static final double BOTTOM = HEIGHT - 20;

    private final StringBuilder out = new StringBuilder();
    private final Scale scale;

    private Svg(Scale scale) {
        this.scale = scale;
    }

    static String of(Chart chart) {
        Svg svg = new Svg(chart.scale(5));
        svg.put(
                "<svg viewBox=\"0 0 %.0f %.0f\" role=\"img\" aria-label=\"%s\">",
                WIDTH, HEIGHT, Html.escape(chart.title()));
        chart.bands().forEach(svg::band);
        for (double tick : svg.scale.ticks()) {
            svg.put("<path d=\"M%.0f %.1fH%.0f\" stroke=\"#e3e7ed\"/>", LEFT, svg.y(tick), WIDTH);
            svg.text(LEFT - 6, svg.y(tick) + 4, "end", Scale.label(tick, chart.unit()));
        }
        chart.ticks()
                .forEach(tick ->
                        svg.text(x(tick.place()), HEIGHT - 4, tick.place() > 0.97 ? "end" : "middle", tick.label()));
        chart.limit().ifPresent(limit -> {
            svg.put(
                    "<path d=\"M%.0f %.1fH%.0f\" stroke=\"#855700\" stroke-dasharray=\"4 4\"/>",
                    LEFT, svg.y(limit.value()), WIDTH);
            svg.text(
                    LEFT + 4,
                    svg.y(limit.value()) + (svg.y(limit.value()) < TOP + 28 ? 13 : -4),
                    "start",
                    limit.label());
        });
        chart.marks().forEach(mark -> {
            svg.put(
                    "<path d=\"M%.1f %.0fV%.0f\" stroke=\"#556070\" stroke-dasharray=\"2 3\"/>",
                    x(mark.place()), TOP, BOTTOM);
            svg.text(
                    x(mark.place()) + 4,
                    mark.label().length() > 1 ? (TOP + BOTTOM) / 2 : TOP + 10,
                    "start",
                    mark.label());
        });
        svg.shade(chart);
        // The first line is the one that matters, so it is drawn last.
        for (int i = chart.lines().size() - 1; i >= 0; i--) {
            svg.line(
                    chart.lines().get(i),
                    chart.lines().stream()
                            .limit(i)
                            .mapToDouble(line -> 34 + 6.2 * line.label().length())
                            .sum());
        }
        return svg.out + "</svg>";
    }

    private void shade(Chart chart) {
        if (!chart.ranges().isEmpty()) {
            put(
                    "<polygon fill=\"%s\" fill-opacity=\"0.15\" points=\"",
                    COLOURS.get(chart.lines().get(0).colour() % COLOURS.size()));
            chart.outline(scale)
                    .forEach(corner -> put("%.1f,%.1f ", x(corner.place()), BOTTOM - corner.value() * (BOTTOM - TOP)));
            out.append("\"/>");
        }
    }

    private void band(Chart.Band band) {
        put(
                "<rect x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%.0f\" fill=\"%s\"/>",
                x(band.from()),
                TOP,
                Math.max(1, x(band.to()) - x(band.from())),
                BOTTOM - TOP,
                switch (band.health()) {
                    case CRITICAL -> "#ffeeed";
                    case WARNING -> "#fff5d9";
                    case UNKNOWN -> "#f1f3f6";
                    case FINE -> "none";
                });
        if (x(band.to()) - x(band.from()) > 6 * band.label().length()
                && !band.label().isEmpty()) {
            text((x(band.from()) + x(band.to())) / 2, TOP + 12, "middle", band.label());
        }
    }

    private void line(Chart.Line line, double legend) {
        String colour = COLOURS.get(line.colour() % COLOURS.size());
        put(
                "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.7\" stroke-linejoin=\"round\" stroke-linecap=\"round\"%s d=\"M%.0f 12h14",
                colour, line.dashed() ? " stroke-dasharray=\"4 4\"" : "", legend + 1);
        boolean joined = false;
        for (Chart.Point point : line.points()) {
            if (Double.isFinite(point.value())) {
                put(joined ? "L%.1f %.1f" : "M%.1f %.1fh0", x(point.place()), y(point.value()));
            }
            joined = Double.isFinite(point.value());
        }
        out.append("\"/>");
        line.points().stream()
                .filter(point -> line.dotted() && Double.isFinite(point.value()))
                .forEach(point -> put(
                        "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.2\" stroke=\"%s\" stroke-width=\"1.5\" fill=\"%s\"/>",
                        x(point.place()), y(point.value()), colour, point.hollow() ? "#fff" : colour));
        text(legend + 20, 16, "start", line.label());
    }

    private void text(double x, double y, String anchor, String text) {
        put("<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>", x, y, anchor, Html.escape(text));
    }

    private static double x(double place) {
        return LEFT + place * (WIDTH - LEFT - 1);
    }

    private double y(double value) {
        return BOTTOM - scale.place(value) * (BOTTOM - TOP);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is no dependency of ours.
    private void put(String format, Object... values) {
        out.append(String.format(Locale.ROOT, format, values));
    }
}
