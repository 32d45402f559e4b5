package dev.kvetch.ui.widget;

import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.view.Scale;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.text.TextAlignment;

/** Bars side by side, such as a distribution's buckets. The pointer reads each one out. */
public final class BarChart extends Plot {
    /** @param tick the text under the bar's left edge; empty for none */
    private record Bar(double value, String tick, String description) {}

    private final Unit unit;
    private final Label summary = Ui.label("", "small");
    private List<Bar> bars = List.of();
    private String nothing = "";

    public BarChart(String title, Unit unit) {
        super(title);
        this.unit = unit;
        legend.getChildren().add(summary);
        canvas.setOnMouseMoved(event -> {
            int index = (int) Math.floor((event.getX() - left) / plotWidth() * bars.size());
            note.setText(index >= 0 && index < bars.size() ? bars.get(index).description() : "");
        });
        canvas.setOnMouseExited(event -> note.setText(""));
    }

    public Label summary() {
        return summary;
    }

    private void show(List<Bar> newBars, String whenEmpty, Theme colours) {
        bars = newBars;
        nothing = whenEmpty;
        repaint(colours);
    }

    /** The share of the window's observations in each bucket. */
    public void show(Reading reading, Unit bucketUnit, Theme colours) {
        List<Double> edges = Buckets.edges(List.of(reading));
        List<Bar> buckets = new ArrayList<>();
        if (reading instanceof Reading.Spread spread) {
            double[] shares = Buckets.shares(spread.observed(), edges);
            for (int i = 0; i < shares.length; i++) {
                String from = Buckets.label(edges.get(i), bucketUnit);
                buckets.add(new Bar(
                        shares[i],
                        from,
                        from + " to " + Buckets.label(edges.get(i + 1), bucketUnit) + ": "
                                + Unit.RATIO.format(shares[i])));
            }
        }
        summary.setText(reading instanceof Reading.Missing ? "" : "mean " + reading.format(bucketUnit, Stat.MEAN));
        show(buckets, whyEmpty(reading), colours);
    }

    @Override
    protected String paint(GraphicsContext pen, Theme colours) {
        if (bars.isEmpty()) {
            return nothing;
        }
        Scale scale = Scale.linear(bars.stream().mapToDouble(Bar::value).max().orElse(0), unit, mostTicks());
        paintScale(pen, colours, scale, unit);
        double step = plotWidth() / bars.size();
        double lastTick = Double.NEGATIVE_INFINITY;
        pen.setTextAlign(TextAlignment.CENTER);
        for (int i = 0; i < bars.size(); i++) {
            Bar bar = bars.get(i);
            double x = Math.rint(left + i * step);
            double top = Math.min(Math.rint(y(scale.place(bar.value()))), bar.value() > 0 ? bottom() - 1 : bottom());
            pen.setFill(colours.get(Token.SERIES_2));
            pen.fillRect(
                    x,
                    top,
                    Math.max(
                            1,
                            Math.rint(left + (i + 1) * step) - x - (step >= 4 ? Math.min(3, Math.rint(step / 5)) : 0)),
                    bottom() - top);
            if (!bar.tick().isEmpty() && x - lastTick >= 40 && x < canvas.getWidth() - 14) {
                pen.setFill(colours.get(Token.MUTED));
                pen.fillText(bar.tick(), x, bottom() + 11);
                lastTick = x;
            }
        }
        return "";
    }
}
