package dev.kvetch.ui.screen.capacity;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.present.document.SweepComparison;
import dev.kvetch.present.document.SweepTables;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.present.view.Chart;
import dev.kvetch.present.view.SweepCharts;
import dev.kvetch.present.wording.Times;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.ChartPlot;
import dev.kvetch.ui.widget.Figure;
import dev.kvetch.ui.widget.Grid;
import dev.kvetch.ui.widget.Meter;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** One sweep, under way or done: its verdict, its figures, its curves and its steps. */
final class SweepView extends VBox {
    /** From this width the figures fit in one row, and the charts in three columns. */
    private static final double WIDE = 1200;

    private final Region glyph = Ui.glyph(Health.UNKNOWN, 15);
    private final Label headline = Ui.named("sweep-verdict", Ui.paragraph("", "title"));
    private final Label detail = Ui.paragraph("", "muted", "small");
    private final Meter progress = new Meter();
    private final HBox banner;
    private final Map<String, Figure> figures = new LinkedHashMap<>();
    private final StackPane figureRows = new StackPane();
    private final List<ChartPlot> charts = new ArrayList<>();
    private final StackPane chartRows = new StackPane();
    private final Grid steps = new Grid(2);
    private final Grid work = new Grid(1);
    private final GridPane particulars = new GridPane(14, 5);
    private final Label summary = Ui.paragraph("");
    private final Label changes = Ui.paragraph("", "small");
    private final Grid comparison = new Grid(1);
    private final Label caveats = Ui.paragraph("", "muted", "small");
    private final VBox comparisonCard =
            Ui.named("sweep-comparison", card("Against the other run", summary, changes, comparison, caveats));
    private final VBox stepCard = Ui.named("sweep-table", card("Steps", steps));
    private final VBox workCard = card("Mean lengths delivered, and the engine's own figures", work);
    private final ObservableValue<Number> screenHeight;

    /** What the figures, charts and tables show. A long run's take a while to work out, and it is told five times a second. */
    private List<Object> shown = List.of();

    SweepView(ObservableValue<Number> screenHeight) {
        super(Ui.GAP);
        this.screenHeight = screenHeight;
        VBox words = Ui.growing(new VBox(3, headline, detail, progress));
        words.setPrefWidth(0);
        banner = Ui.styled(Ui.row(14, glyph, words), "card", "banner", "tall");
        Stream.of(steps, work, comparison, particulars).forEach(grid -> grid.setStyle("-fx-font-size: 12px;"));
        getChildren()
                .addAll(
                        banner,
                        comparisonCard,
                        figureRows,
                        chartRows,
                        stepCard,
                        workCard,
                        Ui.named("sweep-particulars", card("What was tested", particulars)));
        widthProperty().addListener((unused, before, now) -> {
            if ((before.doubleValue() >= WIDE) != (now.doubleValue() >= WIDE)) {
                Platform.runLater(this::arrange);
            }
        });
    }

    /** @param running its progress, while it runs */
    void show(Capacity capacity, Optional<SweepProgress> running, Optional<Capacity> other, Theme theme, Times times) {
        SweepRun run = capacity.run();
        headline.setText(running.map(SweepProgress::activity).orElseGet(() -> SweepText.lead(capacity)));
        progress.show(running.map(SweepProgress::share).orElse(Double.NaN), Health.FINE);
        progress.setManaged(running.isPresent());
        List<Object> now = List.of(capacity, running.isPresent(), other, theme, times);
        if (now.equals(shown)) {
            return;
        }
        shown = now;
        Health health = running.isPresent() ? Health.UNKNOWN : capacity.health();
        Ui.tone(banner, health);
        Ui.tone(glyph, health);
        detail.setText(
                running.isPresent()
                        ? "Sweeping " + run.target() + " with " + run.workload() + "."
                        : String.join("\n", SweepText.remarks(capacity)));
        Health trust = running.isEmpty() && capacity.conclusive() ? Health.FINE : Health.UNKNOWN;
        for (SweepText.Fact fact : SweepText.facts(capacity)) {
            figures.computeIfAbsent(fact.name(), Figure::new)
                    .show(running.isPresent() && fact.unreached() ? "not yet" : fact.value(), trust, fact.meaning());
        }
        showCharts(SweepCharts.of(capacity, other.map(Capacity::run)), theme);
        steps.show(SweepTables.steps(capacity));
        work.show(SweepTables.work(run));
        Stream.of(stepCard, workCard)
                .forEach(card -> Ui.present(card, !run.steps().isEmpty()));
        particulars.getChildren().clear();
        SweepTables.particulars(capacity, times)
                .forEach(row ->
                        particulars.addRow(particulars.getRowCount(), name(row.get(0)), Ui.paragraph(row.get(1))));
        Ui.present(comparisonCard, other.isPresent() && running.isEmpty());
        other.filter(before -> running.isEmpty())
                .map(before -> new SweepComparison(before, capacity, times))
                .ifPresent(this::showComparison);
    }

    private void showComparison(SweepComparison both) {
        summary.setText(String.join(" ", both.summary()));
        changes.setText(String.join("\n", both.changes()));
        comparison.show(both.figures());
        caveats.setText(String.join("\n", both.caveats()));
        Ui.present(caveats, !caveats.getText().isEmpty());
    }

    /** Their number follows the SLO's limits. */
    private void showCharts(List<Chart> drawn, Theme theme) {
        if (drawn.size() != charts.size()) {
            charts.clear();
            for (Chart chart : drawn) {
                ChartPlot plot = new ChartPlot(chart.unit() == Unit.COUNT ? "No engine metrics yet" : "No step yet");
                plot.prefHeightProperty().bind(screenHeight.map(height -> Math.max(190, height.doubleValue() * 0.25)));
                charts.add(plot);
            }
            arrange();
        }
        IntStream.range(0, charts.size()).forEach(i -> charts.get(i).show(drawn.get(i), theme));
    }

    private void arrange() {
        boolean wide = getWidth() >= WIDE;
        figureRows
                .getChildren()
                .setAll(Ui.columns(wide ? figures.size() : figures.size() / 2, List.copyOf(figures.values())));
        chartRows.getChildren().setAll(Ui.columns(wide ? 3 : 2, charts));
    }

    private static Label name(String text) {
        Label name = Ui.keepWidth(Ui.label(text, "muted"));
        GridPane.setValignment(name, VPos.TOP);
        return name;
    }

    private static VBox card(String title, Node... content) {
        VBox card = Ui.styled(new VBox(8, Ui.heading(title)), "card");
        card.getChildren().addAll(content);
        return card;
    }
}
