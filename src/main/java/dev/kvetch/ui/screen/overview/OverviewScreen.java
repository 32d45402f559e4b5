package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.IncidentPlainText;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.ProbeWish;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.Session;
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
    private static final Notes.Section KEPT_WORDS = new Notes.Section(
            "In the past",
            List.of(
                    Notes.Line.muted(
                            "These are the last words kept before this moment. The graph and the gauges have its exact figures.")));

    private final Session session;
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 17);
    private final Label headline = Ui.named("verdict", Ui.label("", "title"));
    private final Label detail = Ui.label("", "muted");
    private final Button more;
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
    private Optional<Incident> incident = Optional.empty();

    /** The one replica whose numbers the graph shows, when the scope is wider. */
    private Optional<ReplicaStatus> patient = Optional.empty();

    public OverviewScreen(Session session) {
        this.session = session;
        more = Ui.button("", () -> session.page.set(Page.INCIDENTS));
        narrow = Ui.button("", () -> patient.ifPresent(replica -> session.focusOn(replica.name())));
        narrow.setMaxWidth(170);
        narrow.setMinWidth(90);
        probe = Ui.button("Probe it", this::probe, "accent");
        acknowledge = Ui.button("Acknowledge", () -> {
            incident.map(Command.Acknowledge::new).ifPresent(session::send);
            session.repaint();
        });
        copy = Ui.copyButton(() -> incident.map(open -> IncidentPlainText.of(open, true, session.times()))
                .orElse(""));
        detail.setWrapText(true);
        detail.setMaxHeight(36);
        VBox words = Ui.growing(new VBox(2, headline, detail));
        words.setAlignment(Pos.CENTER_LEFT);
        words.setMinWidth(0);
        words.setPrefWidth(0);
        words.widthProperty().addListener((unused, before, now) -> fitHeadline());
        HBox.setMargin(glyph, new Insets(0, 6, 0, 0));
        banner = Ui.named(
                "banner", Ui.styled(Ui.row(8, glyph, words, more, probe, narrow, acknowledge, copy), "card", "banner"));

        for (Kpi kpi : Gauges.KPIS) {
            Gauge gauge = Ui.named("gauge-" + kpi.id(), new Gauge());
            gauges.put(
                    kpi,
                    Ui.clickable(
                            gauge,
                            () -> session.shown()
                                    .flatMap(Snapshot::focus)
                                    .ifPresent(focus -> Explainer.show(gauge, kpi, focus))));
        }
        charts = List.of(
                TimeChart.of(Kpi.TTFT, session.crosshair),
                TimeChart.of(Kpi.ITL, session.crosshair),
                TimeChart.lines(
                        "Requests",
                        session.crosshair,
                        Trace.of("Running", Kpi.RUNNING),
                        Trace.of("Waiting", Kpi.WAITING)),
                TimeChart.lines(
                        "GPU, three ways",
                        session.crosshair,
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
        Theme theme = session.theme.get();
        Verdict verdict = session.blind.get()
                ? Verdict.hidden(snapshot, focus)
                : Verdict.of(snapshot, focus, session.inThePast(), session.times());
        incident = verdict.incident();
        patient = incident.flatMap(open -> snapshot.replica(open.sources().get(0)))
                .filter(replica -> !focus.members().equals(List.of(replica)));
        Ui.tone(banner, verdict.health());
        Ui.tone(glyph, verdict.health());
        headline.setText(verdict.headline());
        fitHeadline();
        detail.setText(verdict.detail());
        more.setText(verdict.others() + " more");
        Ui.present(more, verdict.others() > 0);
        narrow.setText("Show " + patient.map(ReplicaStatus::name).orElse(""));
        Ui.present(narrow, patient.isPresent());
        probe.setText(incident.isPresent() ? "Confirm by probe" : "Probe it");
        Ui.present(copy, incident.isPresent());
        Ui.present(
                probe,
                !session.inThePast()
                        && incident.map(open -> open.cause() != Cause.UNREACHABLE && !open.isRollout())
                                .orElse(focus.now().get(Kpi.TTFT) instanceof Reading.Missing missing
                                        && !focus.members().isEmpty()
                                        && (missing.reason() == Reading.Reason.NOT_EXPOSED
                                                || missing.reason() == Reading.Reason.NO_REQUESTS)));
        Ui.present(
                acknowledge,
                !session.inThePast()
                        && incident.filter(session.alerts()::needsAttention).isPresent());
        if (session.wall.get()) {
            Stream.of(probe, narrow, acknowledge, copy).forEach(button -> Ui.present(button, false));
        }
        graph.show(
                patient.map(ReplicaStatus::readings).orElse(focus.now()),
                incident,
                patient.map(ReplicaStatus::name)
                        .or(() -> focus.partial(Kpi.RUNNING))
                        .orElse(""),
                theme);
        evidence.show(
                session.inThePast() && incident.isPresent()
                        ? Stream.concat(verdict.notes().stream(), Stream.of(KEPT_WORDS))
                                .toList()
                        : verdict.notes());
        gauges.forEach((kpi, gauge) -> gauge.show(Gauges.face(kpi, focus, snapshot.slo()), theme));
        charts.forEach(chart -> chart.show(snapshot, theme, session.times()));
    }

    /** It is the one sentence that must be read whole, so it shrinks before it is cut. */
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

    private void probe() {
        incident.map(ProbeWish::confirming)
                .or(() -> session.shown()
                        .flatMap(Snapshot::focus)
                        .flatMap(focus -> focus.members().stream().findFirst())
                        .map(replica -> new ProbeWish(replica.name(), Optional.empty())))
                .ifPresent(session.probes::ask);
    }

    private void selectLink(Node anchor, Kpi kpi) {
        Scope scope = patient.map(replica -> Scope.replica(replica.name())).orElse(session.scope.get());
        LinkChart.show(anchor, kpi, scope, incident, session);
    }
}
