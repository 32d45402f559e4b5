package dev.kvetch.ui.screen.review;

import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.present.view.ModelReviewView;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.ChartPlot;
import dev.kvetch.ui.widget.Figure;
import dev.kvetch.ui.widget.Grid;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** One model's review: its figures, its budget over time, what spent it, and its changes. */
final class ModelPane extends VBox {
    private static final List<String> MEANINGS = List.of(
            "The requests that ended in the span, as the engines counted them.",
            "The requests that got an error or were turned away. Not every engine counts them.",
            "The replicas' GPUs, times the hours in which they gave data.",
            "The GPU-hours, times the price of each card.",
            "The cost over the output tokens. Idle time is in it.",
            "The GPU-hours in stretches of a minute or more in which a replica had no request.",
            "The idle GPU-hours, times the price of each card.");

    private final Consumer<Incident> open;
    private final Label headline = Ui.named("review-model", Ui.paragraph("", "strong"));
    private final StackPane tiles = new StackPane();
    private final List<ChartPlot> charts = List.of(
            new ChartPlot("No latency of the SLO was measured."), new ChartPlot("The engine counts no requests."));
    private final Grid objectives = Ui.named("review-objectives", new Grid(2));
    private final Grid incidents = Ui.named("review-incidents", new Grid(2));
    private final Grid changes = Ui.named("review-changes", new Grid(2));
    private final Notes notes = Ui.styled(new Notes((anchor, kpi) -> {}), "card");

    ModelPane(Consumer<Incident> open) {
        super(Ui.GAP);
        this.open = open;
        GridPane plots = Ui.growing(Ui.columns(2, charts));
        plots.setMinHeight(190);
        plots.setPrefHeight(190);
        getChildren()
                .addAll(
                        headline,
                        tiles,
                        plots,
                        card("Objectives", objectives),
                        card("What spent the error budget", incidents),
                        card("Before and after each change", changes),
                        notes);
    }

    /** @param named whether it is one of several, so that the banner above does not speak for it */
    void show(ModelReview model, ModelReviewView view, boolean named, List<String> omissions, Theme theme) {
        headline.setText(view.headline() + ".");
        Ui.present(headline, named);
        tiles.getChildren()
                .setAll(Ui.columns(
                        view.tiles().size(),
                        IntStream.range(0, view.tiles().size())
                                .mapToObj(i -> {
                                    String figure = view.tiles().get(i).get(1);
                                    return new Figure(view.tiles().get(i).get(0))
                                            .show(
                                                    figure,
                                                    figure.matches(".*\\d.*") ? Health.FINE : Health.UNKNOWN,
                                                    MEANINGS.get(i));
                                })
                                .toList()));
        for (int i = 0; i < charts.size(); i++) {
            charts.get(i).show(view.charts().get(i), theme);
        }
        objectives.show(
                view.objectives(),
                (row, column, text) ->
                        column == 1 ? Ui.toned(text, model.objectives().get(row).health()) : Ui.label(text));
        // The last row stands for all other times.
        incidents.show(
                view.incidents(),
                (row, column, text) -> column == 0 && row < view.incidents().size() - 2
                        ? Ui.link(
                                text,
                                () -> open.accept(model.incidents().get(row).incident()))
                        : Ui.label(text));
        changes.show(
                view.changes(), (row, column, text) -> column == 0 ? Ui.paragraph(text) : Ui.keepWidth(Ui.label(text)));
        Map.of(objectives, view.objectives(), incidents, view.incidents(), changes, view.changes())
                .forEach((grid, rows) -> Ui.present(grid.getParent(), !rows.isEmpty()));
        List<Notes.Line> lines = Stream.concat(omissions.stream(), view.notes().stream())
                .map(Notes.Line::muted)
                .toList();
        notes.show(List.of(new Notes.Section("What the figures leave out", lines)));
        Ui.present(notes, !lines.isEmpty());
    }

    private static VBox card(String title, Grid table) {
        VBox card = Ui.styled(new VBox(6, Ui.heading(title), table), "card");
        card.setMinHeight(Region.USE_PREF_SIZE);
        return card;
    }
}
