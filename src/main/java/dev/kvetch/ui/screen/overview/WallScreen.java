package dev.kvetch.ui.screen.overview;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.ui.map.DeploymentMap;
import dev.kvetch.ui.map.MapPane;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.state.SplitBy;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** The whole fleet for a screen that nobody touches: it has no button, and nothing on it scrolls. */
public final class WallScreen implements Screen {
    private static final int MOST_MODELS = 3;
    private static final double LEAST_CHART_HEIGHT = 140;

    /** A legend with more is too small to read across a room. */
    private static final int MOST_LINES = 3;

    private final OverviewViewModel model;
    private final DisplaySettings display;
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 26);
    private final Label headline = Ui.named("verdict", Ui.paragraph("", "wall-title"));
    private final Label detail = Ui.paragraph("", "muted");
    private final Label action = Ui.named("wall-action", Ui.paragraph("", "strong"));
    private final HBox banner =
            Ui.styled(Ui.row(16, glyph, new VBox(3, headline, detail, action)), "card", "banner", "tall");
    private final ModelTable models;
    private final Label others = Ui.label("", "small", "muted");
    private final MapPane map = Ui.growing(new MapPane(scope -> {}));
    private final SplitCharts charts;
    private final SplitCharts more;
    private final VBox left;
    private final VBox root;

    public WallScreen(OverviewViewModel model, DisplaySettings display) {
        this.model = model;
        this.display = display;
        models = new ModelTable(model);
        charts = new SplitCharts(model, display, List.of(Kpi.TTFT, Kpi.WAITING), 1);
        banner.setMinHeight(Region.USE_PREF_SIZE);
        more = new SplitCharts(model, display, List.of(Kpi.ITL, Kpi.ARRIVAL_RATE), 2);
        left = new VBox(Ui.GAP, map, Ui.named("wall-more", more.node));
        left.setMinHeight(0);
        left.setPrefHeight(0);
        map.setPrefHeight(0);
        left.layoutBoundsProperty().addListener((unused, before, now) -> Platform.runLater(this::share));
        GridPane lower = Ui.growing(Ui.columns(2, List.of(left, charts.node)));
        lower.getColumnConstraints().get(0).setPercentWidth(60);
        lower.getColumnConstraints().get(1).setPercentWidth(40);
        lower.setPrefHeight(0);
        root = Ui.named("wall", new VBox(Ui.GAP, banner, models, others, lower));
        root.setMinSize(0, 0);
        Ui.styled(root, "readable").setDisable(true);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        Verdict verdict = model.verdict(snapshot, snapshot.focus().orElseThrow());
        Stream.of(banner, glyph).forEach(node -> Ui.tone(node, verdict.health()));
        headline.setText(verdict.headline());
        detail.setText(
                (verdict.others() > 0 ? Text.count(verdict.others(), "more incident") + " · " : "") + verdict.detail());
        Optional<String> first = verdict.incident()
                .filter(open -> Standing.of(open).isTrouble())
                .flatMap(open -> IncidentWording.sentences(open.explanation()).actions().stream()
                        .findFirst());
        action.setText(first.orElse(""));
        Ui.present(action, first.isPresent());
        List<ModelRow> rows = model.models(snapshot);
        models.show(rows.stream().limit(MOST_MODELS).toList(), display.theme.get());
        others.setText("Other models: "
                + Ui.tally(
                        rows.stream().skip(MOST_MODELS).map(row -> row.health().word())));
        Ui.present(others, rows.size() > MOST_MODELS);
        map.show(DeploymentMap.of(snapshot, model.states(snapshot)), name -> true, display.theme.get());
        // A model's percentile hides one replica in trouble.
        SplitBy by = rows.size() > 1 && first.isEmpty() ? SplitBy.MODEL : SplitBy.REPLICA;
        charts.show(snapshot, by, MOST_LINES);
        share();
        if (more.node.isVisible()) {
            more.show(snapshot, by, MOST_LINES);
        }
    }

    /** A small fleet's map leaves room for two more charts. */
    private void share() {
        double free = Math.floor(left.getHeight() - Ui.GAP - map.heightFor(left.getWidth(), true));
        Ui.present(more.node, free >= LEAST_CHART_HEIGHT);
        more.node.setPrefHeight(Math.max(0, free));
    }
}
