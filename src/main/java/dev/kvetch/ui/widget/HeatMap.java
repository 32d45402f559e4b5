package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Focus;
import dev.kvetch.present.document.Csv;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.List;
import javafx.beans.property.DoubleProperty;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.text.TextAlignment;

/** A distribution over time: a row for each of the engine's buckets, darker where more observations fell. */
public final class HeatMap extends TimePlot {
    private final Kpi kpi;
    private final Label summary = Ui.label("", "small");

    public HeatMap(String title, Kpi kpi, DoubleProperty crosshair) {
        super(title, crosshair);
        this.kpi = kpi;
        legend.getChildren()
                .add(Ui.clickable(summary, () -> focus().ifPresent(focus -> Explainer.show(summary, kpi, focus))));
    }

    @Override
    protected String describe(Readings moment) {
        summary.setText(
                moment.get(kpi) instanceof Reading.Spread spread
                        ? "p50 " + spread.format(kpi.unit(), Stat.P50) + " · slowest "
                                + spread.percentile(Stat.MAX).formatBounds(kpi.unit())
                        : "");
        return "share of each window";
    }

    @Override
    protected String paintData(GraphicsContext pen, Theme colours, Focus focus, Slo slo) {
        List<Readings> points = focus.trend();
        List<Double> edges =
                Buckets.edges(points.stream().map(point -> point.get(kpi)).toList());
        if (edges.isEmpty()) {
            return whyEmpty(focus.now().get(kpi));
        }
        int rows = edges.size() - 1;
        for (int i = 1; i < points.size(); i++) {
            double from = Math.rint(x((double) points.get(i - 1).time()));
            double width = Math.rint(x((double) points.get(i).time())) - from;
            if (width > 0
                    && points.get(i).get(kpi) instanceof Reading.Spread spread
                    && points.get(i - 1).get(kpi) instanceof Reading.Spread) {
                double[] shares = Buckets.shares(spread.observed(), edges);
                for (int row = 0; row < rows; row++) {
                    if (shares[row] > 0) {
                        // A rare freeze matters as much as the bulk, so even one observation is plainly visible.
                        pen.setFill(
                                colours.get(Token.SERIES_2).deriveColor(0, 1, 1, 0.2 + 0.8 * Math.sqrt(shares[row])));
                        double top = Math.rint(y((row + 1.0) / rows));
                        pen.fillRect(from, top, width, Math.rint(y((double) row / rows)) - top);
                    }
                }
            }
        }
        pen.setFill(colours.get(Token.MUTED));
        pen.setTextAlign(TextAlignment.RIGHT);
        for (int edge = 0; edge <= rows; edge += (int) Math.ceil(rows * 16 / bottom())) {
            pen.fillText(Buckets.label(edges.get(edge), kpi.unit()), left - 6, y((double) edge / rows));
        }
        return "";
    }

    @Override
    String csv(Focus focus, Times times) {
        List<Double> edges = Buckets.edges(
                focus.trend().stream().map(point -> point.get(kpi)).toList());
        Csv csv = new Csv().text("time");
        edges.stream().skip(1).forEach(edge -> csv.text("share_up_to_" + edge));
        csv.endRow();
        for (Readings point : focus.trend()) {
            if (focus.span().holds(point.time()) && point.get(kpi) instanceof Reading.Spread spread) {
                csv.text(times.iso(point.time()))
                        .numbers(Buckets.shares(spread.observed(), edges))
                        .endRow();
            }
        }
        return csv.toString();
    }
}
