package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Span;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;

/** A small trend with no axes. Its scale begins at zero, so that noise does not look like a change. */
public final class Sparkline extends Region {
    private final Surface canvas = new Surface();
    private double[] values = {};
    private Color colour = Color.TRANSPARENT;

    public Sparkline() {
        getChildren().add(canvas);
        setMouseTransparent(true);
        setMinSize(0, 0);
        setPrefSize(64, 20);
    }

    /** @param newValues evenly spaced, oldest first; NaN is a gap */
    public void show(double[] newValues, Health health, Theme theme) {
        Color newColour = health.abnormal() ? theme.of(health) : theme.get(Token.GAUGE);
        if (!Arrays.equals(values, newValues) || !colour.equals(newColour)) {
            values = newValues.clone();
            colour = newColour;
            paint();
        }
    }

    /** The figure from its first point in the span to the span's end, in even steps. Each has its highest value, so that spikes survive. */
    public static double[] steps(List<Readings> trend, Span span, int count, ToDoubleFunction<Readings> figure) {
        long from = trend.stream()
                .mapToLong(Readings::time)
                .filter(span::holds)
                .findFirst()
                .orElse(span.from());
        long length = Math.max(1, span.to() - from);
        double[] steps = new double[count];
        Arrays.fill(steps, Double.NaN);
        int before = -1;
        for (Readings point : trend) {
            if (span.holds(point.time())) {
                int step = (int) Math.min(count - 1L, (point.time() - from) * count / length);
                double value = figure.applyAsDouble(point);
                steps[step] = Double.isNaN(steps[step]) || value > steps[step] ? value : steps[step];
                // Points may be further apart than steps. A real gap has a point of its own, with no value.
                if (before >= 0 && step > before + 1 && !Double.isNaN(value)) {
                    Arrays.fill(steps, before + 1, step, steps[before]);
                }
                before = Double.isNaN(value) ? -1 : step;
            }
        }
        return steps;
    }

    @Override
    protected void layoutChildren() {
        if (canvas.place(0, 0, getWidth(), getHeight())) {
            paint();
        }
    }

    private void paint() {
        GraphicsContext pen = canvas.clear();
        double top = Math.max(
                Double.MIN_NORMAL,
                Arrays.stream(values).filter(Double::isFinite).max().orElse(0));
        LinePen line = new LinePen(pen, colour, false);
        for (int i = 0; i < values.length; i++) {
            if (Double.isFinite(values[i])) {
                double y = 1.5 + (getHeight() - 3) * (1 - values[i] / top);
                line.add(1 + (getWidth() - 2) * i / Math.max(1, values.length - 1), y, y);
            } else {
                line.lift();
            }
        }
        line.finish();
    }
}
