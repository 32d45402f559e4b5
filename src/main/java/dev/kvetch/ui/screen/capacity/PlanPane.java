package dev.kvetch.ui.screen.capacity;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.view.PlanView;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.widget.Banner;
import dev.kvetch.ui.widget.ChartPlot;
import dev.kvetch.ui.widget.Figure;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.Ui;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Headroom and what-if from ordinary traffic: the form, the answer, and its curves. */
final class PlanPane extends HBox {
    private static final List<Map.Entry<String, String>> MEANINGS = List.of(
            Map.entry(
                    "Most inside the SLO",
                    "The highest rate of requests at which every latency limit of the SLO still holds."),
            Map.entry(
                    "Most at all",
                    "The highest rate of requests that can be served. Past it, the queue grows for as long as the load lasts."),
            Map.entry(
                    "Replicas needed",
                    "How many such replicas keep this load inside the SLO, if it is spread evenly. \"To be sure\" takes the low end of the interval."),
            Map.entry("TTFT p95", "The time to the first token that 95% of the requests would beat at this load."),
            Map.entry("ITL p95", "The gap between tokens that 95% of all gaps would beat at this load."));

    private static final String PREDICTED =
            " It is predicted from the cost of a step that was learnt from ordinary traffic. The range is a 90% interval.";

    private static final List<Guide.Part> GUIDE = List.of(
            new Guide.Topics(
                    "What it needs",
                    3,
                    List.of(
                            Guide.Topic.of(
                                    "Ordinary traffic",
                                    "The cost of a step is learnt from requests that were served with no fault and room in the KV cache."),
                            Guide.Topic.of(
                                    "An SLO",
                                    "Headroom is the load that can be added before one of its latency limits is passed."),
                            Guide.Topic.of(
                                    "The batch cap",
                                    "Where it is unknown, only the low end of the headroom is told. The site file and the form both take it."))),
            new Guide.Topics(
                    "What it will answer",
                    3,
                    Stream.concat(
                                    MEANINGS.stream()
                                            .map(meaning -> Guide.Topic.of(meaning.getKey(), meaning.getValue())),
                                    Stream.of(Guide.Topic.of(
                                            "What if",
                                            "The same figures for more load, longer prompts or fewer replicas.")))
                            .toList()));

    private final PlanViewModel model;
    private final DisplaySettings display;
    private final Banner banner;
    private final Map<String, Figure> figures = new LinkedHashMap<>();
    private final List<ChartPlot> charts = List.of(new ChartPlot(""), new ChartPlot(""));
    private final Notes notes = new Notes((anchor, kpi) -> {});
    private final VBox answer;
    private final StackPane right = Ui.growing(new StackPane());
    private final Guide guide = new Guide("plan-guide");
    private Optional<Snapshot> shown = Optional.empty();

    PlanPane(PlanViewModel model, DisplaySettings display) {
        super(Ui.GAP);
        this.model = model;
        this.display = display;
        banner = new Banner("plan-verdict", Ui.named("plan-export", Ui.button("Save report", model::export)));
        MEANINGS.forEach(meaning -> figures.put(
                meaning.getKey(), Ui.named("plan-" + Ui.id(meaning.getKey()), new Figure(meaning.getKey()))));
        ScrollPane scroll = Ui.scrolling(notes);
        scroll.prefViewportHeightProperty()
                .bind(Bindings.min(notes.heightProperty(), heightProperty().multiply(0.25)));
        scroll.setMinHeight(Region.USE_PREF_SIZE);
        GridPane curves = Ui.growing(Ui.columns(2, charts));
        curves.setMinHeight(150);
        curves.setPrefHeight(150);
        GridPane cards = Ui.columns(figures.size(), List.copyOf(figures.values()));
        answer = new VBox(Ui.GAP, banner, cards, curves, Ui.styled(new StackPane(scroll), "card"));
        right.setMinSize(0, 0);
        right.setPrefWidth(0);
        getChildren().addAll(Ui.formCard(new PlanForm(model)), right);
        Stream.of(model.answer, model.reading, model.outdated, model.mistake)
                .forEach(state -> state.subscribe(this::paint));
    }

    void show(Snapshot snapshot) {
        shown = Optional.of(snapshot);
        model.update();
        paint();
    }

    private void paint() {
        PlanView view = model.answer.get().map(PlanView::of).orElse(null);
        right.setOpacity(model.mistake.get().isEmpty() && !model.outdated.get() ? 1 : 0.4);
        if (model.reading.get() && view == null) {
            showWaiting("Reading history…", "The cost of a step is learnt from the traffic that was stored.");
        } else if (view == null
                && model.chosen.get().isPresent()
                && model.mistake.get().isEmpty()) {
            showWaiting("Working it out…", "");
        } else if (view == null) {
            showEmpty("No headroom yet", "It is learnt from an engine's ordinary traffic. No load is sent.");
        } else if (view.figures().isEmpty()) {
            showEmpty(view.headline(), view.question());
        } else {
            showAnswer(view);
        }
    }

    private void showEmpty(String title, String advice) {
        shown.ifPresent(snapshot ->
                model.whyNoData().fill(guide, title, advice, snapshot, snapshot.replicas(), display.times(), GUIDE));
        if (!right.getChildren().contains(guide)) {
            right.getChildren().setAll(guide);
        }
    }

    /** For the moment that an answer takes. */
    private void showWaiting(String title, String advice) {
        right.getChildren().setAll(Ui.styled(Ui.emptyState(title, advice), "card"));
    }

    private void showAnswer(PlanView view) {

        if (!right.getChildren().contains(answer)) {
            right.getChildren().setAll(answer);
        }
        Optional<String> incident = model.incident().filter(any -> view.health() == Health.FINE);
        banner.show(
                view.headline()
                        + incident.map(any -> ", apart from its open incident").orElse(""),
                (incident.map(title -> title + ". ").orElse("") + view.question() + " " + model.basisInWords()).strip(),
                incident.isPresent() ? Health.UNKNOWN : view.health());
        for (Map.Entry<String, String> meaning : MEANINGS) {
            view.figures().stream()
                    .filter(figure -> figure.get(0).equals(meaning.getKey()))
                    .forEach(figure -> requireNonNull(figures.get(meaning.getKey()))
                            .show(figure.get(1), Health.FINE, meaning.getValue() + PREDICTED)
                            .caption(figure.get(2)));
        }
        for (int i = 0; i < view.charts().size(); i++) {
            charts.get(i).show(view.charts().get(i), display.theme.get());
        }
        notes.show(List.of(new Notes.Section(
                "What this rests on",
                view.notes().stream().map(Notes.Line::muted).toList())));
    }
}
