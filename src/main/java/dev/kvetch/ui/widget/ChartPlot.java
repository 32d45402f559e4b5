package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.Scale;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.List;
import java.util.Optional;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.TextAlignment;

/** Draws a chart that was worked out as data, such as a sweep's. */
public final class ChartPlot extends Plot {
    private final String whenEmpty;
    private Optional<Chart> chart = Optional.empty();

    public ChartPlot(String whenEmpty) {
        super("");
        this.whenEmpty = whenEmpty;
    }

    public void show(Chart newChart, Theme colours) {
        if (!chart.equals(Optional.of(newChart)) || !isPaintedWith(colours)) {
            chart = Optional.of(newChart);
            retitle(newChart.title());
            legend.getChildren()
                    .setAll(newChart.lines().stream()
                            .map(line -> {
                                Label entry = Ui.label(line.label(), "small");
                                entry.setGraphic(new Rectangle(9, 3, colour(line, colours)));
                                return entry;
                            })
                            .toList());
            repaint(colours);
        }
    }

    @Override
    protected String paint(GraphicsContext pen, Theme colours) {
        Chart shown = chart.filter(one -> one.lines().stream()
                        .flatMap(line -> line.points().stream())
                        .anyMatch(point -> Double.isFinite(point.value())))
                .orElse(null);
        if (shown == null) {
            return whenEmpty;
        }
        Scale scale = shown.scale(mostTicks());
        shown.bands().forEach(band -> paintBand(pen, colours, band));
        paintScale(pen, colours, scale, shown.unit());
        pen.setFill(colours.get(Token.MUTED));
        pen.setTextAlign(TextAlignment.CENTER);
        double lastTick = Double.NEGATIVE_INFINITY;
        for (Chart.Tick tick : shown.ticks()) {
            if (x(tick.place()) - lastTick > 7 * tick.label().length() + 4) {
                pen.fillText(tick.label(), x(tick.place()), bottom() + 11);
                lastTick = x(tick.place());
            }
        }
        shown.bands().stream()
                .filter(band ->
                        x(band.to()) - x(band.from()) > 5.5 * band.label().length())
                .forEach(band -> pen.fillText(band.label(), (x(band.from()) + x(band.to())) / 2, y(1) + 9));
        pen.setTextAlign(TextAlignment.LEFT);
        for (Chart.Tick mark : shown.marks()) {
            for (double y = y(1); y < bottom(); y += 4) {
                pen.fillRect(Math.floor(x(mark.place())), y, 1, 2);
            }
            pen.fillText(mark.label(), x(mark.place()) + 4, y(0.45));
        }
        shown.limit().ifPresent(limit -> paintLimit(pen, colours, limit.label(), y(scale.place(limit.value()))));
        List<Chart.Point> outline = shown.outline(scale);
        pen.setFill(colour(shown.lines().get(0), colours).deriveColor(0, 1, 1, 0.16));
        pen.fillPolygon(
                outline.stream().mapToDouble(corner -> x(corner.place())).toArray(),
                outline.stream().mapToDouble(corner -> y(corner.value())).toArray(),
                outline.size());
        for (int i = shown.lines().size() - 1; i >= 0; i--) {
            paintLine(pen, colours, shown.lines().get(i), scale);
        }
        return "";
    }

    private void paintBand(GraphicsContext pen, Theme colours, Chart.Band band) {
        if (band.health() != Health.FINE) {
            pen.setFill((band.health().abnormal() ? colours.of(band.health()) : colours.get(Token.MUTED))
                    .deriveColor(0, 1, 1, 0.1));
            pen.fillRect(x(band.from()), y(1), x(band.to()) - x(band.from()), bottom() - y(1));
        }
    }

    private void paintLine(GraphicsContext pen, Theme colours, Chart.Line line, Scale scale) {
        pen.setStroke(colour(line, colours));
        pen.setLineWidth(1.7);
        pen.setLineDashes(line.dashed() ? 4 : 0);
        pen.beginPath();
        boolean joined = false;
        for (Chart.Point point : line.points()) {
            if (joined && Double.isFinite(point.value())) {
                pen.lineTo(x(point.place()), y(scale.place(point.value())));
            } else if (Double.isFinite(point.value())) {
                pen.moveTo(x(point.place()), y(scale.place(point.value())));
            }
            joined = Double.isFinite(point.value());
        }
        pen.stroke();
        pen.setLineDashes(0);
        line.points().stream()
                .filter(point -> line.dotted() && Double.isFinite(point.value()))
                .forEach(point -> {
                    pen.setFill(point.hollow() ? colours.get(Token.CARD) : colour(line, colours));
                    pen.fillOval(x(point.place()) - 3.5, y(scale.place(point.value())) - 3.5, 7, 7);
                    pen.strokeOval(x(point.place()) - 3.5, y(scale.place(point.value())) - 3.5, 7, 7);
                });
    }

    private double x(double place) {
        return left + place * plotWidth();
    }

    private static Color colour(Chart.Line line, Theme colours) {
        return colours.get(Token.SERIES.get(line.colour() % Token.SERIES.size()));
    }
}
