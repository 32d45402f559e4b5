package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Percentile;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Focus;
import dev.kvetch.present.document.Csv;
import dev.kvetch.present.view.Scale;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;

/** Lines over time. They break at gaps, keep their spikes when squeezed, and carry the SLO's limit. */
public final class TimeChart extends TimePlot {

    private final List<Trace> traces;
    private final boolean stacked;

    /** The last trace of a stack may be a line that is no layer. It is coloured by the limit on this KPI. */
    private final Optional<Kpi> lineLimit;

    private final List<Label> entries = new ArrayList<>();
    private double baseline = Double.NaN;

    private TimeChart(
            String title, List<Trace> traces, boolean stacked, Optional<Kpi> lineLimit, DoubleProperty crosshair) {
        super(title, crosshair);
        this.traces = traces;
        this.stacked = stacked;
        this.lineLimit = lineLimit;
        fitAxisTo(traces.get(0).kpi().unit());
        for (Trace trace : traces) {
            Label entry = Ui.label("", "small");
            entry.setGraphic(new Rectangle(9, isLayer(trace) ? 9 : 3));
            entries.add(Ui.clickable(
                    entry, () -> focus().ifPresent(focus -> Explainer.show(entry, trace.kpi(), focus))));
        }
        legend.getChildren().addAll(entries);
        lineLimit.ifPresent(kpi -> Ui.styled(note, "toned"));
    }

    public static TimeChart lines(String title, DoubleProperty crosshair, Trace... traces) {
        return new TimeChart(title, List.of(traces), false, Optional.empty(), crosshair);
    }

    public static TimeChart stack(String title, DoubleProperty crosshair, List<Trace> traces) {
        return new TimeChart(title, traces, true, Optional.empty(), crosshair);
    }

    /** A stack of all traces but the last. That one is a line, which takes the colour of a broken limit on {@code judgedAs}. */
    public static TimeChart stackAndLine(String title, DoubleProperty crosshair, List<Trace> traces, Kpi judgedAs) {
        return new TimeChart(title, traces, true, Optional.of(judgedAs), crosshair);
    }

    /** Percentiles for a distribution, and one line for anything else. */
    public static TimeChart of(Kpi kpi, DoubleProperty crosshair) {
        return new TimeChart(
                kpi.label(),
                Trace.isDistribution(kpi) ? Trace.percentiles(kpi) : List.of(Trace.of("", kpi)),
                false,
                Optional.empty(),
                crosshair);
    }

    /** The level before an incident, drawn from the next {@link #show} on. NaN draws none. */
    public void setBaseline(double level) {
        baseline = level;
    }

    @Override
    protected String describe(Readings moment) {
        for (int i = 0; i < traces.size(); i++) {
            entries.get(i).setText((traces.get(i).label() + " " + traces.get(i).format(moment)).strip());
        }
        if (Double.isFinite(baseline)) {
            entries.get(0)
                    .setText(entries.get(0).getText() + "   ╌ before: "
                            + traces.get(0).kpi().unit().format(baseline));
        }
        if (lineLimit.isPresent()) {
            return describeLine(traces.get(traces.size() - 1), moment);
        }
        Kpi kpi = traces.get(0).kpi();
        Optional<Focus.Overlay> overlay = focus().flatMap(Focus::overlay).filter(other -> !stacked);
        if (overlay.isPresent()) {
            return then(overlay.get(), moment);
        }
        Optional<String> partial = focus().flatMap(focus -> focus.partial(kpi));
        if (moment.get(kpi) instanceof Reading.Spread spread && !stacked) {
            String count = Unit.COUNT.format(spread.observed().count()) + (kpi == Kpi.ITL ? " gaps" : " requests");
            return partial.map(part -> part + " · " + count)
                    .orElse(getWidth() < 330 ? count : count + " in " + Unit.SECONDS.format(moment.seconds()));
        }
        return partial.map(part -> part + " replicas").orElse("");
    }

    @Override
    protected String paintData(GraphicsContext pen, Theme colours, Focus focus, Slo slo) {
        List<Readings> points = pointsOf(focus);
        List<Readings> before = focus.overlay().stream()
                .flatMap(other -> other.trend().stream()
                        .map(point -> new Readings(point.time() + other.shift(), point.seconds(), point.byKpi())))
                .filter(point -> !stacked && focus.span().holds(point.time()))
                .toList();
        List<Trace> drawn = traces.stream()
                .filter(trace -> points.stream().anyMatch(point -> !Double.isNaN(trace.at(point))))
                .toList();
        for (int i = 0; i < traces.size(); i++) {
            Ui.present(entries.get(i), drawn.contains(traces.get(i)) && (!stacked || isLayer(traces.get(i))));
            ((Rectangle) entries.get(i).getGraphic()).setFill(colour(traces.get(i), colours));
        }
        if (drawn.isEmpty()) {
            // Of several reasons, the longest is the one that says what to do.
            return traces.stream()
                    .map(trace -> whyEmpty(focus.now().get(trace.kpi())))
                    .max(Comparator.comparingInt(String::length))
                    .orElseThrow();
        }
        Kpi kpi = drawn.get(0).kpi();
        Optional<Slo.Limit> limit =
                drawnLimit(slo, kpi).filter(found -> !stacked && drawn.stream().allMatch(trace -> trace.kpi() == kpi));
        Scale scale = scale(
                Stream.concat(points.stream(), before.stream()).toList(),
                drawn,
                limit.map(Slo.Limit::warning).orElse(Double.NaN));
        paintScale(pen, colours, scale, kpi.unit());
        if (stacked) {
            List<Trace> layers = drawn.stream().filter(this::isLayer).toList();
            for (int top = layers.size() - 1; top >= 0; top--) {
                List<Trace> below = layers.subList(0, top + 1);
                fill(
                        pen,
                        colour(layers.get(top), colours).interpolate(colours.get(Token.CARD), 0.35),
                        points,
                        scale,
                        point -> 0,
                        point -> total(below, point));
            }
            drawn.stream()
                    .filter(trace -> !isLayer(trace))
                    .forEach(line -> paintJudged(pen, colours, points, scale, line));
        } else {
            drawn.stream()
                    .filter(trace -> trace.stat() == Stat.P95)
                    .forEach(trace -> fill(
                            pen,
                            colour(trace, colours).deriveColor(0, 1, 1, 0.16),
                            points,
                            scale,
                            point -> bound(point, kpi, Percentile::low),
                            point -> bound(point, kpi, Percentile::high)));
            pen.setLineDashes(2, 4);
            drawn.stream()
                    .filter(trace -> trace.stat() == Stat.P95 || trace.stat() == Stat.MEAN)
                    .forEach(trace -> stroke(
                            pen,
                            colour(trace, colours).interpolate(colours.get(Token.TEXT), 0.45),
                            before,
                            scale,
                            trace,
                            false));
            pen.setLineDashes(0);
            for (int i = drawn.size() - 1; i >= 0; i--) {
                stroke(pen, colour(drawn.get(i), colours), points, scale, drawn.get(i), isDense(points));
            }
        }
        limit.ifPresent(found -> paintLimit(pen, colours, scale, found));
        if (baseline <= scale.high()) {
            paintLevel(pen, colours.get(Token.MUTED), "", y(scale.place(baseline)));
        }
        return "";
    }

    private boolean isLayer(Trace trace) {
        return stacked && (lineLimit.isEmpty() || traces.indexOf(trace) < traces.size() - 1);
    }

    private Health judge(Trace line, Readings point) {
        return lineLimit
                .flatMap(kpi -> slo().flatMap(slo -> slo.shown(kpi)))
                .map(limit -> limit.judge(line.at(point)))
                .orElse(Health.FINE);
    }

    /** The legend has no room for the line, so its figure stands in the corner. */
    private String describeLine(Trace line, Readings moment) {
        Health health = judge(line, moment);
        Ui.tone(note, health.abnormal() ? health : Health.UNKNOWN);
        return line.at(moment) > 0 ? line.label() + " " + line.format(moment) : "on average";
    }

    /** Each worse colour is drawn over the stretches that earn it. */
    private void paintJudged(GraphicsContext pen, Theme colours, List<Readings> points, Scale scale, Trace line) {

        stroke(pen, colour(line, colours), points, scale, line, false);
        for (Health level : List.of(Health.WARNING, Health.CRITICAL)) {
            Trace part = new Trace(
                    "",
                    line.kpi(),
                    line.stat(),
                    point -> judge(line, point).compareTo(level) >= 0 ? line.at(point) : Double.NaN);
            stroke(pen, colours.of(level), points, scale, part, false);
        }
    }

    /** The main line's figure at the same place in the other time. */
    private String then(Focus.Overlay overlay, Readings moment) {
        Trace main = traces.stream()
                .filter(trace -> trace.stat() == Stat.P95 && !(moment.get(trace.kpi()) instanceof Reading.Mean))
                .findFirst()
                .orElseGet(() -> traces.stream()
                        .filter(trace -> trace.stat() == Stat.MEAN)
                        .findFirst()
                        .orElseThrow());
        long near = Math.max(8000, focus().orElseThrow().span().length().toMillis() / 60);
        ToLongFunction<Readings> distance = point -> Math.abs(point.time() + overlay.shift() - moment.time());
        return overlay.trend().stream()
                .min(Comparator.comparingLong(distance))
                .filter(point -> distance.applyAsLong(point) <= near && !Double.isNaN(main.at(point)))
                .map(point -> "was " + main.format(point))
                .orElse("no data then");
    }

    @Override
    String csv(Focus focus, Times times) {
        List<Trace> drawn = traces.stream()
                .filter(trace -> focus.trend().stream().anyMatch(point -> !Double.isNaN(trace.at(point))))
                .toList();
        Csv csv = new Csv().text("time");
        drawn.forEach(trace -> csv.text(trace.columnName()));
        csv.endRow();
        focus.trend().stream()
                .filter(point -> focus.span().holds(point.time()))
                .forEach(point -> csv.text(times.iso(point.time()))
                        .numbers(drawn.stream()
                                .mapToDouble(trace -> trace.at(point))
                                .toArray())
                        .endRow());
        return csv.toString();
    }

    private Color colour(Trace trace, Theme colours) {
        if (stacked && !isLayer(trace)) {
            return colours.get(Token.MUTED);
        }
        return colours.get(
                traces.size() == 1 ? Token.SERIES_2 : Token.SERIES.get(traces.indexOf(trace) % Token.SERIES.size()));
    }

    private Scale scale(List<Readings> points, List<Trace> drawn, double limit) {
        List<Trace> layers = drawn.stream().filter(this::isLayer).toList();
        DoubleStream figures = points.stream()
                .flatMapToDouble(point -> stacked
                        ? DoubleStream.concat(
                                DoubleStream.of(total(layers, point)),
                                drawn.stream().mapToDouble(trace -> trace.at(point)))
                        : drawn.stream().mapToDouble(trace -> trace.extreme(point, true)));
        return scale(
                DoubleStream.concat(figures, DoubleStream.of(baseline)),
                drawn.get(0).kpi().unit(),
                limit,
                !stacked);
    }

    private static double total(List<Trace> layers, Readings point) {
        return Signal.Merge.SUM.of(
                layers.stream().mapToDouble(layer -> layer.at(point)).toArray());
    }

    private static double bound(Readings point, Kpi kpi, ToDoubleFunction<Percentile> edge) {
        return point.get(kpi) instanceof Reading.Spread spread ? edge.applyAsDouble(spread.p95()) : Double.NaN;
    }

    /** Columns of whole pixels, which cost far less than a filled path. */
    private void fill(
            GraphicsContext pen,
            Color colour,
            List<Readings> points,
            Scale scale,
            ToDoubleFunction<Readings> low,
            ToDoubleFunction<Readings> high) {
        pen.setFill(colour);
        for (int i = 1; i < points.size(); i++) {
            double from = Math.rint(x((double) points.get(i - 1).time()));
            double to = Math.rint(x((double) points.get(i).time()));
            double top = Math.rint(y(scale.place(high.applyAsDouble(points.get(i)))));
            if (to > from && !Double.isNaN(top + high.applyAsDouble(points.get(i - 1)))) {
                pen.fillRect(from, top, to - from, Math.rint(y(scale.place(low.applyAsDouble(points.get(i))))) - top);
            }
        }
    }
}
