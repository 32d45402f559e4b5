package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Gauge;
import dev.kvetch.ui.widget.LinkChart;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.TimeChart;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.RowConstraints;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

public final class OverviewScreen implements Screen {

    private final OverviewViewModel model;
    private final DisplaySettings display;
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 17);
    private final Label headline = Ui.named("verdict", Ui.label("", "title"));
    private final Label detail = Ui.label("", "muted");
    private final Button more;
    private final Button headroom;
    private final Button narrow;
    private final Button probe;
    private final Button acknowledge;
    private final Button copy;
    private final HBox banner;
    private final CausalGraphPane graph = Ui.named("causal-graph", new CausalGraphPane(this::selectLink));
    private final Notes evidence = Ui.named("evidence", new Notes(this::selectLink));
    private final Map<Kpi, Gauge> gauges = new LinkedHashMap<>();
    private final List<TimeChart> charts;
    private final GridPane root = new GridPane(Ui.GAP, Ui.GAP);

    public OverviewScreen(OverviewViewModel model, DisplaySettings display) {
        this.model = model;
        this.display = display;
        more = Ui.button("", model::showIncidents);
        headroom = Ui.named("headroom", Ui.button("", model::showHeadroom));
        narrow = Ui.button("", model::showReplica);
        narrow.setMaxWidth(170);
        narrow.setMinWidth(90);
        probe = Ui.button("Probe it", model::probe, "accent");
        acknowledge = Ui.button("Acknowledge", model::acknowledge);
        copy = Ui.copyButton(model::incidentAsText);
        detail.setWrapText(true);
        detail.setMaxHeight(36);
        VBox words = Ui.growing(new VBox(2, headline, detail));
        words.setAlignment(Pos.CENTER_LEFT);
        words.setMinWidth(0);
        words.setPrefWidth(0);
        words.widthProperty().addListener((unused, before, now) -> fitHeadline());
        HBox.setMargin(glyph, new Insets(0, 6, 0, 0));
        banner = Ui.named(
                "banner",
                Ui.styled(Ui.row(8, glyph, words, headroom, more, probe, narrow, acknowledge, copy), "card", "banner"));

        for (Kpi kpi : Gauges.KPIS) {
            Gauge gauge = Ui.named("gauge-" + kpi.id(), new Gauge());
            gauges.put(
                    kpi,
                    Ui.clickable(
                            gauge,
                            () -> model.focus().ifPresent(focus -> Explainer.show(gauge, model.onGauge(kpi), focus))));
        }
        charts = List.of(
                TimeChart.of(Kpi.TTFT, display.crosshair),
                TimeChart.of(Kpi.ITL, display.crosshair),
                TimeChart.lines(
                        "Requests",
                        display.crosshair,
                        Trace.of("Running", Kpi.RUNNING),
                        Trace.of("Waiting", Kpi.WAITING)),
                TimeChart.lines(
                        "GPU usage",
                        display.crosshair,
                        Trace.of("KV", Kpi.KV_USAGE),
                        Trace.of("Compute", Kpi.GPU_UTIL),
                        Trace.of("Memory", Kpi.GPU_MEMORY_USAGE)));
        lay();
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        Focus focus = snapshot.focus().orElseThrow();
        Theme theme = display.theme.get();
        OverviewViewModel.Content content = model.update(snapshot);
        Verdict verdict = content.verdict();
        Optional<Incident> incident = verdict.incident();
        Ui.tone(banner, verdict.health());
        Ui.tone(glyph, verdict.health());
        headline.setText(verdict.headline());
        fitHeadline();
        detail.setText(verdict.detail());
        more.setText(verdict.others() + " more");
        Ui.present(more, verdict.others() > 0);
        headroom.setText(content.headroom().orElse(""));
        Ui.present(headroom, content.headroom().isPresent());
        narrow.setText("Show " + content.replica().map(ReplicaStatus::name).orElse(""));
        Ui.present(narrow, content.replica().isPresent());
        probe.setText(incident.isPresent() ? "Confirm by probe" : "Probe it");
        Ui.present(copy, incident.isPresent());
        Ui.present(probe, content.offersProbe());
        Ui.present(acknowledge, content.offersAcknowledgement());
        if (display.wall.get()) {
            Stream.of(headroom, probe, narrow, acknowledge, copy).forEach(button -> Ui.present(button, false));
        }
        graph.show(
                content.graphed().map(ReplicaStatus::readings).orElse(focus.now()),
                incident.filter(open -> Standing.of(open).isTrouble()),
                content.graphed()
                        .map(ReplicaStatus::name)
                        .or(() -> focus.partial(Kpi.RUNNING))
                        .orElse(""),
                content.graphed()
                        .map(replica -> snapshot.slo().of(replica.model()))
                        .orElse(snapshot.sloInView()),
                theme);
        evidence.show(content.notes());
        gauges.forEach((kpi, gauge) -> gauge.show(Gauges.face(kpi, focus, snapshot.sloInView()), theme));
        charts.forEach(chart -> chart.show(snapshot, theme, display.times()));
    }

    /** It is the one sentence that must be read in full, so it shrinks before it is cut. */
    private void fitHeadline() {
        double size = ((Region) headline.getParent()).getWidth()
                / (0.53 * Math.max(1, headline.getText().length()));
        headline.setStyle(size >= 17 || size == 0 ? "" : "-fx-font-size: " + Math.max(12, Math.floor(size)) + "px;");
    }

    private void lay() {
        ScrollPane scroll = Ui.scrolling(evidence);
        evidence.setPadding(new Insets(0, 10, 0, 0));
        StackPane panel = Ui.styled(new StackPane(scroll), "card");
        panel.setStyle("-fx-padding: 10 4 10 14;");
        for (double percent : List.of(70.0, 30.0)) {
            ColumnConstraints column = new ColumnConstraints();
            column.setPercentWidth(percent);
            root.getColumnConstraints().add(column);
        }
        // The graph, the gauges and the charts share the height that the banner leaves, in fixed parts.
        RowConstraints middle = new RowConstraints();
        RowConstraints dials = new RowConstraints();
        root.widthProperty()
                .addListener((unused, before, width) ->
                        evidence.setStyle(width.doubleValue() < 1300 ? "-fx-font-size: 11.5px;" : ""));
        root.heightProperty().addListener((unused, before, height) -> {
            fix(middle, Math.max(222, 0.36 * height.doubleValue()));
            fix(dials, Math.max(98, 0.148 * height.doubleValue()));
        });
        RowConstraints rest = new RowConstraints(0, 0, Double.MAX_VALUE, Priority.ALWAYS, VPos.TOP, true);
        root.getRowConstraints().addAll(new RowConstraints(74), middle, dials, rest);
        root.add(banner, 0, 0, 2, 1);
        root.addRow(1, graph, panel);
        root.add(Ui.columns(gauges.size(), List.copyOf(gauges.values())), 0, 2, 2, 1);
        root.add(Ui.columns(charts.size(), charts), 0, 3, 2, 1);
        root.setMinSize(0, 0);
    }

    private static void fix(RowConstraints row, double height) {
        row.setMinHeight(Math.rint(height));
        row.setPrefHeight(Math.rint(height));
        row.setMaxHeight(Math.rint(height));
    }

    private void selectLink(Node anchor, Kpi kpi) {
        model.fetchEvidence(snapshot -> LinkChart.show(anchor, kpi, snapshot, display.theme.get(), display.times()));
    }
}
