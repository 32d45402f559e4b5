package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.document.Csv;
import dev.kvetch.present.view.Scale;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.shape.Rectangle;

/** One KPI over time, with a line for each of a few models or replicas. */
public final class SplitChart extends TimePlot {
    private static final List<Token> COLOURS =
            Stream.concat(Token.SERIES.stream(), Stream.of(Token.MUTED)).toList();

    public record Line(String name, Focus focus) {}

    /** @param note says which were chosen, when not all are drawn */
    public record Split(List<Line> lines, String note) {}

    private final Trace trace;
    private final List<Label> entries = new ArrayList<>();
    private Split split = new Split(List.of(), "");
    private List<String> names = List.of();

    public SplitChart(Kpi kpi, DoubleProperty crosshair) {
        super(kpi.label(), crosshair);
        trace = Trace.main(kpi);
        fitAxisTo(kpi.unit());
        for (int i = 0; i < COLOURS.size(); i++) {
            int place = i;
            Label entry = Ui.label("", "small");
            entry.setGraphic(new Rectangle(9, 3));
            entries.add(Ui.clickable(
                    entry,
                    () -> Explainer.show(entry, kpi, split.lines().get(place).focus())));
        }
        legend.getChildren().addAll(entries);
    }

    public void show(Snapshot snapshot, Split newSplit, Theme colours, Times times) {
        split = newSplit;
        boolean percentiles = split.lines().stream()
                .flatMap(line -> line.focus().trend().stream())
                .anyMatch(point -> point.get(trace.kpi()) instanceof Reading.Spread);
        retitle(trace.kpi().label() + (percentiles && trace.stat() == Stat.P95 ? ", p95" : ""));
        names = ShortNames.of(split.lines().stream().map(Line::name).toList());
        for (int i = 0; i < entries.size(); i++) {
            Ui.present(entries.get(i), i < names.size());
            ((Rectangle) entries.get(i).getGraphic()).setFill(colours.get(COLOURS.get(i)));
        }
        show(snapshot, colours, times);
    }

    @Override
    protected String describe(Readings moment) {
        boolean present =
                focus().filter(focus -> focus.now().time() == moment.time()).isPresent();
        for (int i = 0; i < names.size(); i++) {
            Focus own = split.lines().get(i).focus();
            Readings point = present ? own.now() : nearest(own, moment.time());
            String mean = point.get(trace.kpi()) instanceof Reading.Mean ? " mean" : "";
            entries.get(i).setText(names.get(i) + " " + trace.format(point) + mean);
        }
        return split.note();
    }

    @Override
    protected String paintData(GraphicsContext pen, Theme colours, Focus focus, Slo slo) {
        Kpi kpi = trace.kpi();
        if (split.lines().isEmpty()) {
            return whyEmpty(focus.now().get(kpi));
        }
        List<List<Readings>> lines =
                split.lines().stream().map(line -> pointsOf(line.focus())).toList();
        Optional<Slo.Limit> limit = drawnLimit(slo, kpi);
        Scale scale = scale(
                lines.stream().flatMap(List::stream).mapToDouble(point -> trace.extreme(point, true)),
                kpi.unit(),
                limit.map(Slo.Limit::warning).orElse(Double.NaN),
                true);
        paintScale(pen, colours, scale, kpi.unit());
        for (int i = lines.size() - 1; i >= 0; i--) {
            stroke(pen, colours.get(COLOURS.get(i)), lines.get(i), scale, trace, isDense(lines.get(i)));
        }
        limit.ifPresent(found -> paintLimit(pen, colours, scale, found));
        return "";
    }

    @Override
    String csv(Focus focus, Times times) {
        Csv csv = new Csv().text("time", "line", trace.columnName());
        csv.endRow();
        split.lines()
                .forEach(line -> line.focus().trend().stream()
                        .filter(point -> focus.span().holds(point.time()))
                        .forEach(point -> csv.text(times.iso(point.time()), line.name())
                                .numbers(trace.at(point))
                                .endRow()));
        return csv.toString();
    }
}
