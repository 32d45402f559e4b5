package dev.kvetch.ui.screen.incidents;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.widget.ChartEvent;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import dev.kvetch.ui.widget.WhyNoData;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** A chart for each link of an incident's chain, in order of onset, with the level from before. */
final class IncidentCharts extends VBox {
    /** For an incident with no chain, such as a replica that does not answer. */
    private static final List<Kpi> USUAL = List.of(Kpi.TTFT, Kpi.ARRIVAL_RATE, Kpi.RUNNING, Kpi.WAITING);

    private static final int LISTED_WITHOUT_DATA = 24;
    private static final double LEAST_CHART_WIDTH = 230;

    /** @param baseline NaN where it is not known, or was not measured on what the chart shows */
    record Link(String title, Kpi kpi, Stat stat, double baseline) {}

    private final DisplaySettings display;
    private final Label caption = Ui.label("", "small", "muted");
    private final ScrollPane page = Ui.growing(Ui.scrolling(new Region()));
    private final Guide noData = Ui.growing(new Guide("incident-no-data"));
    private List<Object> laid = List.of();
    private List<TimeChart> charts = List.of();

    IncidentCharts(DisplaySettings display) {
        super(4);
        this.display = display;
        setId("incident-charts");
        page.setFitToHeight(true);
        page.setPrefHeight(0);
        getChildren().addAll(caption, page, noData);
    }

    static List<Link> links(Incident incident, List<Readings> trend) {
        List<Explanation.Link> chain = incident.explanation().byOnset();
        if (chain.isEmpty()) {
            return USUAL.stream()
                    .map(Trace::main)
                    .map(main -> new Link(
                            main.kpi().shortLabel(), main.kpi(), main.stat(), usual(main, trend, incident.opened())))
                    .toList();
        }
        // History keeps the figures of a replica, and not those of its ranks.
        boolean ofRank = incident.details().root().kind() == Root.Kind.RANK;
        return IntStream.range(0, chain.size())
                .mapToObj(i -> new Link(
                        (i + 1) + ". " + title(chain.get(i).kpi()),
                        chain.get(i).kpi(),
                        chain.get(i).stat(),
                        ofRank ? Double.NaN : chain.get(i).before().value()))
                .toList();
    }

    /** The median of what the chart shows before the incident, which the few points of its onset do not move. */
    private static double usual(Trace trace, List<Readings> trend, long opened) {
        double[] before = trend.stream()
                .filter(point -> point.time() < opened)
                .mapToDouble(point -> point.get(trace.kpi()).figure(trace.stat()))
                .filter(Double::isFinite)
                .toArray();
        return before.length == 0
                ? Double.NaN
                : Exact.of(DoubleStream.of(before)).median();
    }

    /** The chain's lengths are those of requests that still run, which the histograms do not have yet. */
    private static String title(Kpi kpi) {
        return kpi.shortLabel() + (kpi == Kpi.OUTPUT_LENGTH || kpi == Kpi.PROMPT_LENGTH ? ", once ended" : "");
    }

    /** @param past empty until history has answered */
    void show(Incident incident, Optional<Snapshot> past) {
        List<Link> links =
                links(incident, past.flatMap(Snapshot::focus).map(Focus::trend).orElse(List.of()));
        int columns = Math.max(1, Math.min(links.size() > 2 ? 2 : 1, (int) (getWidth() / LEAST_CHART_WIDTH)));
        List<Object> layout =
                List.of(links.stream().map(link -> link.title() + link.stat()).toList(), columns);
        if (!layout.equals(laid)) {
            laid = layout;
            charts = links.stream().map(this::chart).toList();
            page.setContent(Ui.columns(columns, charts));
        }
        Set<String> sources = Set.copyOf(incident.sources());
        List<Guide.Part> instead = past.map(snapshot -> WhyNoData.inPlaceOfCharts(
                        snapshot,
                        snapshot.replicas().stream()
                                .filter(replica -> sources.contains(replica.name()))
                                .toList(),
                        LISTED_WITHOUT_DATA,
                        display.times()))
                .orElse(List.of());
        noData.show(instead);
        Ui.present(noData, !instead.isEmpty());
        Ui.present(caption, instead.isEmpty());
        Ui.present(page, past.isPresent() && instead.isEmpty());

        caption.setText(past.map(this::caption).orElse("Reading history…"));
        past.ifPresent(snapshot -> {
            for (int i = 0; i < links.size(); i++) {
                charts.get(i).setBaseline(links.get(i).baseline());
                charts.get(i).show(snapshot, display.theme.get(), display.times());
            }
        });
    }

    private String caption(Snapshot past) {
        return past.focus().orElseThrow().scope().label() + ", with the figures of "
                + display.times().clock(past.time());
    }

    private TimeChart chart(Link link) {
        String stat = link.stat() == Stat.MEAN ? "" : link.stat().label();
        TimeChart chart = TimeChart.lines(link.title(), display.crosshair, Trace.of(stat, link.kpi(), link.stat()));
        chart.setMinHeight(140);
        chart.setPrefHeight(140);
        // The span is the incident's, and the gestures that move the console's own would do nothing here.
        chart.addEventHandler(ChartEvent.ANY, event -> {
            if (event.action instanceof ChartEvent.Show || event.action instanceof ChartEvent.Zoom) {
                event.consume();
            }
        });
        return chart;
    }
}
