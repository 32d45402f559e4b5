package dev.kvetch.ui.screen.capacity;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepRun;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** One sweep, under way or done: its verdict, its figures, its curves and its steps. */
final class SweepView extends VBox {
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 15);
    private final Label headline = Ui.named("sweep-verdict", Ui.paragraph("", "title"));
    private final Label detail = Ui.paragraph("", "muted", "small");
    private final Meter progress = new Meter();
    private final HBox banner;
    private final Map<String, Figure> figures = new LinkedHashMap<>();
    private final StackPane figureRow = new StackPane();
    private final List<ChartPlot> charts = Stream.of(
                    "The saturation curve is drawn here, step by step",
                    "No step yet",
                    "No step yet",
                    "No engine metrics yet")
            .map(ChartPlot::new)
            .toList();
    private final Grid steps = new Grid(2);
    private final Grid comparison = new Grid(1);
    private final Label caveats = Ui.paragraph("", "muted", "small");
    private final VBox comparisonCard =
            Ui.named("sweep-comparison", Ui.styled(new VBox(8, comparison, caveats), "card"));
    private final VBox stepCard = Ui.named("sweep-table", Ui.styled(new VBox(steps), "card"));

    SweepView(ObservableValue<Number> screenHeight) {
        super(Ui.GAP);
        VBox words = Ui.growing(new VBox(3, headline, detail, progress));
        words.setPrefWidth(0);
        banner = Ui.styled(Ui.row(14, glyph, words), "card", "banner", "tall");
        charts.forEach(chart -> chart.prefHeightProperty()
                .bind(screenHeight.map(height -> Math.max(190, height.doubleValue() * 0.27))));
        steps.setStyle("-fx-font-size: 12px;");
        getChildren().addAll(banner, figureRow, Ui.columns(2, charts), comparisonCard, stepCard);
    }

    /** @param running its progress, while it runs */
    void show(Capacity capacity, Optional<SweepProgress> running, Optional<Capacity> other, Theme theme, Times times) {
        SweepRun run = capacity.run();
        Health health = Health.FINE;
        if (running.isPresent()) {
            health = Health.UNKNOWN;
        } else if (!capacity.conclusive()) {
            health = Health.WARNING;
        } else if (capacity.best().isEmpty()) {
            health = Health.CRITICAL;
        }
        Ui.tone(banner, health);
        Ui.tone(glyph, health);
        headline.setText(running.map(SweepProgress::activity).orElseGet(capacity::headline));
        detail.setText(
                running.isPresent()
                        ? "Sweeping " + run.target() + " with " + run.workload() + "."
                        : String.join(" ", SweepText.remarks(capacity)) + " Workload: " + run.workload() + ".");
        progress.show(running.map(SweepProgress::share).orElse(Double.NaN), Health.FINE);
        progress.setManaged(running.isPresent());
        for (SweepText.Fact fact : SweepText.facts(capacity)) {
            String value = running.isPresent() && fact.unreached() ? "not yet" : fact.value();
            figures.computeIfAbsent(fact.name(), Figure::new)
                    .show(
                            value,
                            running.isEmpty() && capacity.conclusive() ? Health.FINE : Health.UNKNOWN,
                            fact.meaning());
        }
        if (figureRow.getChildren().isEmpty()) {
            figureRow.getChildren().add(Ui.columns(figures.size(), List.copyOf(figures.values())));
        }
        List<Chart> drawn = SweepCharts.of(capacity, other.map(Capacity::run));
        IntStream.range(0, charts.size()).forEach(i -> charts.get(i).show(drawn.get(i), theme));
        steps.show(SweepText.steps(capacity));
        Ui.present(stepCard, !run.steps().isEmpty());
        Ui.present(comparisonCard, other.isPresent() && running.isEmpty());
        other.ifPresent(before -> {
            comparison.show(SweepText.comparison(before, capacity, times));
            caveats.setText(String.join("\n", SweepText.caveats(before, capacity, times)));
            Ui.present(caveats, !caveats.getText().isEmpty());
        });
    }
}
