package dev.kvetch.ui.screen.probe;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** A run: what it showed, the figures of one side, a lane for each request, and one of them in detail. */
final class ProbeView extends VBox {
    private static final ProbeResult NOTHING = RunSoFar.unfinished(List.of(), 0);

    /** Below this the lanes take the place of the chosen request's gaps, whose freezes they show too. */
    private static final double ROOM_FOR_BOTH = 640;

    private final ProbeViewModel model;
    private final DisplaySettings display;
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 12);
    private final Label headline = Ui.paragraph("", "strong");
    private final Label detail = Ui.paragraph("", "muted", "small");
    private final HBox banner;
    private final GridPane middle;
    private final ProbeGuide guide;
    private final ProbeFigures figures = new ProbeFigures();
    private final Label position = Ui.label("", "strong");
    private final Button previous = Ui.button("‹", () -> turn(-1), "slim");
    private final Button next = Ui.button("›", () -> turn(1), "slim");
    private final Button curl = Ui.named("probe-curl", Ui.styled(Ui.copyButton("Copy as curl", this::curl), "slim"));
    private final TextArea answer = Ui.named("probe-answer", Ui.growing(Ui.styled(new TextArea(), "answer")));
    private final WaterfallPlot waterfall = new WaterfallPlot();
    private final GapTimeline gaps = new GapTimeline();
    private final LanesPlot lanesPlot = new LanesPlot(this::choose);
    private final Timeline drain = new Timeline();
    private Optional<ProbeRun.Side> side = Optional.empty();
    private int index;
    private Optional<ProbeRun> run = Optional.empty();
    private List<Lane> lanes = List.of();
    private Optional<Lane> chosenLane = Optional.empty();
    private String modelName = "";
    private boolean several;
    private ProbeResult shown = NOTHING;

    ProbeView(ProbeViewModel model, DisplaySettings display, Consumer<Pairing> chooseKind) {
        super(Ui.GAP);
        guide = Ui.growing(new ProbeGuide(chooseKind));
        this.model = model;
        this.display = display;
        VBox words = Ui.growing(new VBox(1, headline, detail));
        words.setPrefWidth(0);
        banner = Ui.named("probe-status", Ui.styled(Ui.row(12, glyph, words), "card", "banner", "tall"));
        banner.setMinHeight(USE_PREF_SIZE);
        answer.setEditable(false);
        answer.setAccessibleText("The answer");
        answer.setWrapText(true);
        answer.setPrefHeight(0);
        answer.setMinHeight(0);
        previous.setAccessibleText("Previous request");
        next.setAccessibleText("Next request");
        middle = Ui.columns(
                2,
                List.of(
                        Ui.styled(new VBox(4, Ui.row(6, previous, next, position, Ui.spacer(), curl), answer), "card"),
                        waterfall));
        curl.setMinWidth(96);
        Stream.of(middle, gaps).forEach(part -> {
            part.setPrefHeight(140);
            part.setMinHeight(120);
        });
        waterfall.setPrefHeight(0);
        waterfall.setMinHeight(0);
        lanesPlot.setPrefHeight(96);
        lanesPlot.setMinHeight(96);

        heightProperty().addListener((unused, before, now) -> arrange(several));

        drain.setCycleCount(Animation.INDEFINITE);
        clear();
    }

    void clear() {
        drain.stop();
        run = Optional.empty();
        side = Optional.empty();
        lanes = List.of();
        chosenLane = Optional.empty();
        say(new Judgement(
                Health.UNKNOWN,
                "Send a probe to measure what a user would feel now",
                "Choose a question to fill in the form. Nothing is sent until you press Send."));
        getChildren().setAll(banner, guide);
        figures.show(List.of(), slo());
        answer.clear();
        arrange(false);
        showRequest(NOTHING);
    }

    /** @return the listener for the probes' threads */
    Consumer<ProbeStep> begin(ProbePlan plan) {
        clear();
        modelName = model.modelOf(plan.subject().name(), plan.spec());
        showParts();
        arrange(plan.total() > 1);
        RunSoFar soFar = new RunSoFar(plan, System::nanoTime);
        Runnable update = () -> {
            lanes = soFar.lanes();
            say(soFar.judge(lanes, slo(), model.queue(plan.subject().name())));
            figures.show(
                    lanes.stream()
                            .filter(lane -> RunSoFar.isOfSubject(lane)
                                    && !lane.result().chunks().isEmpty())
                            .map(Lane::result)
                            .toList(),
                    slo());
            chosenLane = chosenLane
                    .flatMap(before -> lane(before.role(), before.index()))
                    .or(() -> lanes.stream()
                            .filter(lane -> !lane.result().chunks().isEmpty())
                            .findFirst());
            ProbeResult result = chosenLane.map(Lane::result).orElse(NOTHING);
            String received = text(result.chunks());
            if (received.startsWith(answer.getText())) {
                answer.appendText(received.substring(answer.getLength()));
            } else {
                answer.setText(received);
            }
            showRequest(result);
        };
        drain.getKeyFrames()
                .setAll(new KeyFrame(
                        javafx.util.Duration.millis(plan.total() > 1000 ? 500 : 100), event -> update.run()));
        drain.play();
        update.run();
        return soFar::offer;
    }

    void show(ProbeRun whole, ProbeRun.Side chosen) {
        drain.stop();
        run = Optional.of(whole);
        lanes = Lane.of(whole);
        showParts();
        arrange(lanes.size() > 1);
        modelName = model.modelOf(chosen.target(), chosen.spec());
        say(Judgement.of(whole, chosen, slo()));
        // The one that failed, or else the one that kept its user waiting longest, is the one worth a look.
        lanes.stream()
                .filter(lane -> lane.role() == chosen.role())
                .max(Comparator.comparing(Lane::failed)
                        .thenComparingDouble(lane -> Math.max(
                                lane.waited(), lane.result().longestGap().orElse(0))))
                .ifPresent(this::choose);
    }

    private void choose(Lane lane) {
        chosenLane = Optional.of(lane);
        side = run.flatMap(whole ->
                whole.sides().stream().filter(one -> one.role() == lane.role()).findFirst());
        side.ifPresent(chosen -> figures.show(chosen.results(), slo()));
        index = lane.index();
        turn(0);
    }

    private Optional<Lane> lane(ProbeRun.Role role, int place) {
        return lanes.stream()
                .filter(lane -> lane.role() == role && lane.index() == place)
                .findFirst();
    }

    private void showParts() {
        if (getChildren().contains(guide)) {
            getChildren().setAll(banner, figures, lanesPlot, middle, gaps);
        }
    }

    private void arrange(boolean manyRequests) {
        several = manyRequests;
        VBox.setVgrow(lanesPlot, several ? Priority.ALWAYS : Priority.NEVER);
        Ui.present(gaps, !several || getHeight() >= ROOM_FOR_BOTH);
        Stream.of(middle, gaps).forEach(part -> VBox.setVgrow(part, several ? Priority.NEVER : Priority.ALWAYS));
        middle.setPrefHeight(getHeight() >= ROOM_FOR_BOTH ? 170 : 136);
    }

    void repaint() {
        Theme theme = display.theme.get();
        if (!gaps.isPaintedWith(theme)) {
            showRequest(shown);
        }
    }

    private void turn(int by) {
        side.ifPresent(chosen -> {
            index = Math.floorMod(index + by, chosen.results().size());
            ProbeResult result = chosen.results().get(index);
            chosenLane = lane(chosen.role(), index);
            String received = text(result.chunks());
            if (received.isEmpty()
                    && !result.chunks().isEmpty()
                    && chosen.address().isEmpty()) {
                received = "History keeps a probe's timings, but not its prompt or its answer.";
            }
            String separator = result.chunks().isEmpty() ? "" : "\n\n";
            answer.setText(received
                    + result.error()
                            .map(why -> separator + (result.stopped() ? "You stopped it." : "Failed: " + why.message()))
                            .orElse(""));
            showRequest(result);
        });
    }

    private void showRequest(ProbeResult result) {
        shown = result;
        int count = side.map(chosen -> chosen.results().size()).orElse(0);
        String ending = result.finishReason()
                .map(reason -> reason.equals("length") ? ", up to the cap" : ", ended by “" + reason + "”")
                .orElse("");
        String which = chosenLane.map(Lane::title).orElse("Answer") + (count > 1 ? " of " + count : "");
        position.setText(several ? which : "Answer" + ending);
        Stream.of(previous, next).forEach(button -> Ui.present(button, count > 1));
        Ui.present(curl, side.filter(chosen -> !chosen.address().isEmpty()).isPresent());
        String engineSays = side.stream()
                .flatMapToDouble(chosen -> model.engineTtft(chosen.target(), result).stream())
                .mapToObj(mean -> "The engine's own recent mean: " + Unit.SECONDS.format(mean))
                .findFirst()
                .orElse("");
        waterfall.show(result, engineSays, display.theme.get());
        gaps.show(result, slo().shown(Kpi.ITL), display.theme.get());
        lanesPlot.show(lanes, chosenLane, slo(), display.theme.get());
    }

    private Slo slo() {
        return model.slo(modelName);
    }

    private String curl() {
        return model.curl(side.orElseThrow(), shown);
    }

    private void say(Judgement judgement) {
        Ui.tone(banner, judgement.health());
        Ui.tone(glyph, judgement.health());
        headline.setText(judgement.headline());
        detail.setText(judgement.detail());
    }

    private static String text(List<Chunk> some) {
        return Text.printable(some.stream().map(Chunk::text).collect(joining()));
    }
}
