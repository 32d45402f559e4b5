package dev.kvetch.ui.screen.overview;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Gauge;
import dev.kvetch.ui.widget.LinkChart;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Insets;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.RowConstraints;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** One model or one replica, by name: its graph, the notes and its gauges. */
final class SubjectPane extends VBox {
    private final OverviewViewModel model;
    private final DisplaySettings display;
    private final Label name = Ui.named("subject", Ui.label("", "small", "strong"));
    private final Label about = Ui.label("", "small", "muted");
    private final Hyperlink narrow;
    private final CausalGraphPane graph = Ui.named("causal-graph", new CausalGraphPane(this::selectLink));
    private final Notes evidence = new Notes(this::selectLink);
    private final Map<Kpi, Gauge> gauges = new LinkedHashMap<>();
    private final Region middle;
    private final Region dials;
    private Optional<Snapshot> shown = Optional.empty();

    SubjectPane(OverviewViewModel model, DisplaySettings display) {
        super(Ui.GAP);
        this.model = model;
        this.display = display;
        for (Kpi kpi : Gauges.KPIS) {
            Gauge gauge = Ui.named("gauge-" + kpi.id(), new Gauge());
            gauges.put(kpi, Ui.clickable(gauge, () -> shown.ifPresent(snapshot -> explain(gauge, kpi, snapshot))));
        }
        Tooltip.install(
                requireNonNull(gauges.get(Kpi.OUTPUT_TOKENS)),
                new Tooltip("With a price, \"/ req\" is the cost of a request that was served inside the SLO"));
        narrow = Ui.named("narrow", Ui.keepWidth(Ui.styled(Ui.link("", model::showSubject), "small")));
        middle = beside(graph, evidence);
        dials = Ui.columns(gauges.size(), List.copyOf(gauges.values()));
        HBox line = Ui.row(8, name, about, Ui.spacer(), narrow);
        VBox.setMargin(line, new Insets(-3, 4, -3, 4));
        getChildren().addAll(line, middle, dials);
    }

    /** The notes take the last three tenths of the width. */
    static Region beside(Region main, Notes notes) {
        Ui.named("evidence", notes).setPadding(new Insets(0, 10, 0, 0));
        StackPane panel = Ui.styled(new StackPane(Ui.scrolling(notes)), "card");
        panel.setStyle("-fx-padding: 10 4 10 14;");
        GridPane both = Ui.columns(2, List.of(main, panel));
        both.getColumnConstraints().get(0).setPercentWidth(70);
        both.getColumnConstraints().get(1).setPercentWidth(30);
        both.getRowConstraints().add(new RowConstraints(0, 0, Double.MAX_VALUE, Priority.ALWAYS, VPos.TOP, true));
        both.widthProperty()
                .addListener((unused, before, width) ->
                        notes.setStyle(width.doubleValue() < 1300 ? "-fx-font-size: 11.5px;" : ""));
        return both;
    }

    /** The graph and the gauges take fixed parts of the screen's height. */
    void fitTo(double height) {
        fix(middle, Math.max(222, 0.35 * height));
        fix(dials, Math.max(112, 0.155 * height));
    }

    void show(OverviewViewModel.Content content, OverviewViewModel.Subject subject) {
        Snapshot snapshot = subject.snapshot();
        Focus focus = snapshot.focus().orElseThrow();
        Slo slo = snapshot.sloInView();
        Theme theme = display.theme.get();
        shown = Optional.of(snapshot);
        name.setText(subject.name());
        about.setText(subject.about());
        narrow.setText("Stay on " + subject.name());
        Ui.present(narrow, subject.narrowed());
        graph.show(
                subject.rank().map(ReplicaStatus::readings).orElse(focus.now()),
                content.verdict()
                        .incident()
                        .filter(open -> Standing.of(open).isTrouble()
                                && (!open.hasChainOfPeer() || open.chainSource().equals(subject.name()))),
                subject.rank()
                        .map(ReplicaStatus::name)
                        .or(() -> focus.partial(Kpi.RUNNING))
                        .orElse(""),
                slo,
                theme);
        evidence.show(content.notes());
        gauges.forEach((kpi, gauge) ->
                gauge.show(Gauges.face(kpi, focus, slo), Gauges.recent(Gauges.shown(kpi, focus, slo), focus), theme));
    }

    private static void explain(Gauge gauge, Kpi kpi, Snapshot snapshot) {
        Focus focus = snapshot.focus().orElseThrow();
        Explainer.show(gauge, Gauges.shown(kpi, focus, snapshot.sloInView()), focus);
    }

    private static void fix(Region region, double height) {
        region.setMinHeight(Math.rint(height));
        region.setPrefHeight(Math.rint(height));
        region.setMaxHeight(Math.rint(height));
    }

    private void selectLink(Node anchor, Kpi kpi) {
        model.fetchEvidence(snapshot -> LinkChart.show(anchor, kpi, snapshot, display.theme.get(), display.times()));
    }
}
