package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.present.view.Scale;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Plot;
import dev.kvetch.ui.widget.Ui;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.text.TextAlignment;

/** One KPI of the chosen GPU, over the range that the other GPUs span. */
final class GpuChart extends Plot {
    final Kpi kpi;
    private final Label key = Ui.label("", "muted", "small");
    private double[] own = {};
    private double[] lows = {};
    private double[] highs = {};
    private GpuTrends trends = GpuTrends.NONE;
    private String id = "";
    private Times times = Times.UTC;
    private Reading now = new Reading.Missing(Reading.Reason.WARMING_UP, "");

    GpuChart(Kpi kpi) {
        super(GpuTable.title(kpi));
        this.kpi = kpi;
        legend.getChildren().add(key);
        left = 54;
    }

    void show(GpuState chosen, GpuTrends all, Times newTimes, Theme colours) {
        now = chosen.gpu().readings().get(kpi);
        note.setText(now instanceof Reading.Missing ? "" : kpi.unit().format(now.figure()));
        if (all.equals(trends) && id.equals(chosen.id()) && newTimes.equals(times) && isPaintedWith(colours)) {
            return;
        }
        trends = all;
        id = chosen.id();
        times = newTimes;
        own = all.of(id, kpi);
        List<double[]> others = all.byGpu().keySet().stream()
                .filter(other -> !other.equals(id))
                .map(other -> all.of(other, kpi))
                .toList();
        lows = across(others, Math::min);
        highs = across(others, Math::max);
        String shaded = others.size() == 1 ? "the other" : "the other " + others.size();
        key.setText(others.isEmpty() ? chosen.gpu().name() : "This GPU; shaded, " + shaded);
        repaint(colours);
    }

    @Override
    protected String paint(GraphicsContext pen, Theme colours) {
        if (Arrays.stream(own).noneMatch(Double::isFinite)) {
            return whyEmpty(now);
        }
        boolean heat = kpi == Kpi.GPU_TEMPERATURE;
        Scale scale = Scale.linear(
                DoubleStream.concat(Arrays.stream(own), Arrays.stream(highs))
                        .filter(Double::isFinite)
                        .reduce(heat ? GpuState.HOT_CELSIUS : 0, Math::max),
                kpi.unit(),
                mostTicks());
        paintScale(pen, colours, scale, kpi.unit());
        pen.setFill(colours.get(Token.MUTED));
        pen.fillText(times.clock(trends.span().to()), left + plotWidth(), bottom() + 11);
        pen.setTextAlign(TextAlignment.LEFT);
        pen.fillText(times.clock(trends.span().from()), left, bottom() + 11);
        pen.setFill(colours.get(Token.MUTED).deriveColor(0, 1, 1, 0.3));
        for (int i = 0; i < lows.length; i++) {
            if (Double.isFinite(lows[i])) {
                double top = y(scale.place(highs[i]));
                pen.fillRect(x(i), top - 1, x(i + 1) - x(i), y(scale.place(lows[i])) - top + 2);
            }
        }
        if (heat) {
            paintLimit(
                    pen,
                    colours,
                    "hot from " + Unit.CELSIUS.format(GpuState.HOT_CELSIUS),
                    y(scale.place(GpuState.HOT_CELSIUS)));
        }
        pen.setStroke(colours.get(Token.SERIES_2));
        pen.setLineWidth(1.5);
        pen.beginPath();
        for (int i = 0; i < own.length; i++) {
            if (Double.isFinite(own[i])) {
                if (i == 0 || Double.isNaN(own[i - 1])) {
                    pen.moveTo(x(i), y(scale.place(own[i])));
                }
                pen.lineTo(x(i + 1), y(scale.place(own[i])));
            }
        }
        pen.stroke();
        return "";
    }

    private double x(int step) {
        return Math.rint(left + plotWidth() * step / GpuTrends.STEPS);
    }

    private static double[] across(List<double[]> trends, DoubleBinaryOperator pick) {
        return IntStream.range(0, GpuTrends.STEPS)
                .mapToDouble(step -> trends.stream()
                        .filter(trend -> step < trend.length)
                        .mapToDouble(trend -> trend[step])
                        .filter(Double::isFinite)
                        .reduce(pick)
                        .orElse(Double.NaN))
                .toArray();
    }
}
