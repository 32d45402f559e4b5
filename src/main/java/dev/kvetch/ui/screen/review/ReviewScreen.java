package dev.kvetch.ui.screen.review;

import dev.kvetch.model.status.ModelReview;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.view.ReviewView;
import dev.kvetch.present.wording.ReviewWording;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Banner;
import dev.kvetch.ui.widget.Grid;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ProgressBar;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** The verdict on a span, a row for each model, and the chosen model in full. */
public final class ReviewScreen implements Screen {
    private static final List<Guide.Part> GUIDE = List.of(
            new Guide.Topics(
                    "What it needs",
                    3,
                    List.of(
                            Guide.Topic.of(
                                    "Requests in the span",
                                    "They come from the history of a console or a service, from a Prometheus, or from a recording."),
                            Guide.Topic.of("An SLO", "Each model is held to the latency limits of its own."),
                            Guide.Topic.of(
                                    "A price",
                                    "Costs need the price of a GPU-hour, and the number of GPUs of each replica."))),
            new Guide.Topics(
                    "What it will answer, for each model",
                    3,
                    List.of(
                            Guide.Topic.of(
                                    "Was the SLO met?",
                                    "The share of the requests inside each limit, against its target."),
                            Guide.Topic.of(
                                    "What spent the error budget?",
                                    "A chart of the budget over the span, and the incidents that drew on it."),
                            Guide.Topic.of(
                                    "How much was served?",
                                    "The requests over time, and how many failed or were refused."),
                            Guide.Topic.of(
                                    "What did it cost?",
                                    "The GPU-hours, their cost, and the cost of a million tokens."),
                            Guide.Topic.of("What stood idle?", "The idle GPU-hours, and what they cost."),
                            Guide.Topic.of("Did a change help?", "The figures before and after each change."))));

    private final ReviewViewModel model;
    private final Guide guide = new Guide("review-guide");
    private final DisplaySettings display;
    private final Tabs<ReviewViewModel.Range> ranges;
    private final ProgressBar progress = Ui.named("review-progress", new ProgressBar());
    private final Label reading = Ui.label("Reading…", "muted");
    private final MenuButton export = Ui.named("review-export", new MenuButton("Save report"));
    private final Banner banner = new Banner("review-verdict");
    private final Grid summary = Ui.named("review-models", Ui.styled(new Grid(2), "card"));
    private final ModelPane details;
    private final ScrollPane scroll;
    private final StackPane body = Ui.growing(new StackPane());
    private final VBox root;
    private List<Object> painted = List.of();
    private Optional<Snapshot> shown = Optional.empty();

    public ReviewScreen(ReviewViewModel model, DisplaySettings display) {
        this.model = model;
        this.display = display;
        ranges = new Tabs<>(List.of(ReviewViewModel.Range.values()), range -> range.title, model::choose);
        details = new ModelPane(model::open);
        export.getItems()
                .addAll(
                        Ui.item("HTML, to read offline", () -> model.export("html")),
                        Ui.item("Markdown", () -> model.export("md")),
                        Ui.item("CSV", () -> model.export("csv")));
        progress.progressProperty().bind(model.progress);
        progress.setPrefWidth(160);
        VBox content = new VBox(Ui.GAP, banner, summary, Ui.growing(details));
        scroll = Ui.scrolling(content);
        scroll.setFitToHeight(true);
        content.setMinHeight(Region.USE_PREF_SIZE);
        body.setMinSize(0, 0);
        body.setPrefHeight(0);
        root = new VBox(
                Ui.GAP,
                Ui.row(
                        10,
                        ranges,
                        progress,
                        reading,
                        Ui.spacer(),
                        Ui.named("review-refresh", Ui.button("Read again", model::readAgain)),
                        export),
                body);
        Stream.of(model.review, model.chosen, model.reading, model.failure)
                .forEach(state -> state.subscribe(this::paint));
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        shown = Optional.of(snapshot);
        Ui.present(ranges, model.offersRanges());
        ranges.choose(model.range());
        model.update();
        paint();
    }

    private void paint() {
        Optional<Review> review =
                model.review.get().filter(found -> !found.models().isEmpty());
        boolean waiting = model.reading.get() && model.review.get().isEmpty();
        Stream.of(progress, reading).forEach(node -> Ui.present(node, waiting));
        export.setDisable(review.isEmpty());
        if (review.isEmpty()) {
            painted = List.of();
            showEmpty(waiting);
            return;
        }
        Map<String, Spare> spare = shown.map(model::spare).orElse(Map.of());
        List<Object> state =
                List.of(spare, model.review.get(), model.chosen.get(), display.theme.get(), display.times());

        if (state.equals(painted)) {
            return;
        }
        painted = state;

        if (!body.getChildren().contains(scroll)) {
            body.getChildren().setAll(scroll);
        }
        List<ModelReview> models = review.get().models();
        ReviewView view = ReviewView.of(review.get(), display.times());
        int chosen = models.indexOf(model.model().orElseThrow());
        banner.show(
                view.headline(),
                (view.detail().strip() + " " + Spare.sentence(List.copyOf(spare.values()), models.size())).strip(),
                view.health());
        Ui.present(summary, models.size() > 1);
        List<List<String>> rows = new ArrayList<>(view.summary());
        for (int row = 0; row < rows.size() && !spare.isEmpty(); row++) {
            String cell = row == 0
                    ? "Spare now"
                    : Optional.ofNullable(spare.get(models.get(row - 1).model()))
                            .map(Spare::figure)
                            .orElse("unknown");
            rows.set(row, Stream.concat(rows.get(row).stream(), Stream.of(cell)).toList());
        }
        summary.show(rows, (row, column, text) -> switch (column) {
            case 0 ->
                row == chosen
                        ? Ui.label(text, "strong")
                        : Ui.link(
                                text,
                                () -> model.chosen.set(
                                        Optional.of(models.get(row).model())));
            case 1 -> Ui.toned(text, ReviewWording.tone(models.get(row)));
            default ->
                column < view.summary().get(0).size()
                        ? Ui.label(text)
                        : Ui.link(text, () -> model.showHeadroom(models.get(row).model()));
        });
        details.show(
                models.get(chosen),
                view.models().get(chosen),
                models.size() > 1,
                view.omissions(),
                display.theme.get());
    }

    private void showEmpty(boolean waiting) {
        if (waiting) {
            body.getChildren()
                    .setAll(Ui.styled(
                            Ui.emptyState(
                                    "Reading the span…",
                                    "History takes a moment. A week from a Prometheus can take a minute."),
                            "card"));
            return;
        }
        String failure = model.failure.get();
        String omission = model.review.get().stream()
                .flatMap(review -> review.omissions().stream())
                .findFirst()
                .orElse("A review sums up what is stored of the engines' requests.");
        String headline = failure.isEmpty() ? "Nothing was recorded in this span" : "The span could not be read";
        shown.ifPresent(snapshot -> model.whyNoData()
                .fill(
                        guide,
                        headline,
                        failure.isEmpty() ? omission : failure,
                        snapshot,
                        snapshot.replicas(),
                        display.times(),
                        GUIDE));
        if (!body.getChildren().contains(guide)) {
            body.getChildren().setAll(guide);
        }
    }
}
