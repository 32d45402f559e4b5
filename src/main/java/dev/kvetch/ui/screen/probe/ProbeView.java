package dev.kvetch.ui.screen.probe;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.Waterfall;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** One side of a run: what it showed, its figures, and one of its requests in detail. */
final class ProbeView extends VBox {
    private static final ProbeResult NOTHING = soFar(List.of(), 0);

    /** For the probes' threads. They only queue what they get, so that drawing never delays their clocks. */
    record Live(Consumer<Chunk> onChunk, Consumer<ProbeResult> onResult) {}

    private final ProbeViewModel model;
    private final DisplaySettings display;
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 12);
    private final Label headline = Ui.label("", "strong");
    private final Label detail = Ui.paragraph("", "muted", "small");
    private final HBox banner;
    private final ProbeFigures figures = new ProbeFigures();
    private final Label position = Ui.label("", "strong");
    private final Button previous = Ui.button("‹", () -> turn(-1), "slim");
    private final Button next = Ui.button("›", () -> turn(1), "slim");
    private final Button curl = Ui.named("probe-curl", Ui.styled(Ui.copyButton("Copy as curl", this::curl), "slim"));
    private final TextArea answer = Ui.named("probe-answer", Ui.growing(Ui.styled(new TextArea(), "answer")));
    private final WaterfallPlot waterfall = new WaterfallPlot();
    private final GapTimeline gaps = new GapTimeline();
    private final Timeline drain = new Timeline();
    private Optional<ProbeRun.Side> side = Optional.empty();
    private int index;
    private ProbeResult shown = NOTHING;

    ProbeView(ProbeViewModel model, DisplaySettings display) {
        super(Ui.GAP);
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
        GridPane middle = Ui.growing(Ui.columns(
                2,
                List.of(
                        Ui.styled(new VBox(4, Ui.row(6, position, previous, next, Ui.spacer(), curl), answer), "card"),
                        waterfall)));
        Stream.of(middle, gaps).forEach(part -> {
            part.setPrefHeight(140);
            part.setMinHeight(120);
        });
        waterfall.setPrefHeight(0);
        waterfall.setMinHeight(0);
        getChildren().addAll(banner, figures, middle, Ui.growing(gaps));
        drain.setCycleCount(Animation.INDEFINITE);
        clear();
    }

    void clear() {
        drain.stop();
        side = Optional.empty();
        say(
                Health.UNKNOWN,
                "Send a probe to measure what a user would feel now",
                "Or choose a pair, which settles one question.");
        figures.show(List.of(), slo());
        answer.clear();
        showRequest(NOTHING);
    }

    Live begin(ProbePlan plan) {
        clear();
        Queue<Chunk> arriving = new ConcurrentLinkedQueue<>();
        AtomicInteger completed = new AtomicInteger();
        List<Chunk> chunks = new ArrayList<>();
        AtomicLong sent = new AtomicLong();
        long started = System.nanoTime();
        int total = switch (plan.pairing()) {
            case NONE -> plan.count();
            case FREEZE -> 2 * plan.count() + 1;
            default -> 2 * plan.count();
        };
        Runnable update = () -> {
            int before = chunks.size();
            for (Chunk chunk; (chunk = arriving.poll()) != null; ) {
                chunks.add(chunk);
            }
            answer.appendText(text(chunks.subList(before, chunks.size())));
            String progress = total > 1 ? " · " + completed.get() + " of " + total + " requests done" : "";
            say(
                    Health.UNKNOWN,
                    chunks.isEmpty() && completed.get() == 0
                            ? "Waiting for the first token from "
                                    + plan.subject().name() + "…"
                            : plan.subject().name() + " is answering…",
                    (System.nanoTime() - started) / 1_000_000_000L + " s" + progress);
            if (before == 0 && !chunks.isEmpty()) {
                sent.set(System.nanoTime()
                        - Math.round(1e9 * chunks.get(chunks.size() - 1).at()));
            }
            if (!chunks.isEmpty() && (chunks.size() > before || completed.get() == 0)) {
                showRequest(soFar(
                                chunks,
                                Math.max(chunks.get(chunks.size() - 1).at(), (System.nanoTime() - sent.get()) / 1e9))
                        .failing(RequestFailure.of("it has not ended yet")));
                figures.show(List.of(shown), model.slo(plan.spec().model()));
            }
        };
        drain.getKeyFrames().setAll(new KeyFrame(javafx.util.Duration.millis(100), event -> update.run()));
        drain.play();
        update.run();
        return new Live(arriving::add, result -> completed.incrementAndGet());
    }

    void show(ProbeRun run, ProbeRun.Side chosen) {
        drain.stop();
        side = Optional.of(chosen);
        ProbeFinding finding = run.finding();
        List<ProbeResult> results = chosen.results();
        boolean failed = run.results().stream().anyMatch(result -> !result.ok() && !result.stopped());
        Stream<String> warnings = results.stream()
                .flatMap(result -> result.warnings().stream())
                .distinct()
                .filter(warning -> finding.pairing() == Pairing.NONE && !warning.equals(ProbeResult.BUFFERED))
                .map(ProbeResult::explain);
        Health health = switch (finding.outcome()) {
            case CONFIRMED -> Health.WARNING;
            case CLEARED -> Health.FINE;
            default -> Health.UNKNOWN;
        };
        say(
                failed ? Health.CRITICAL : health,
                finding.sentence(),
                Stream.concat(Stream.of(finding.detail()), warnings)
                        .collect(joining(" "))
                        .strip());
        figures.show(results, slo());
        // The one that failed, or else the one with the longest gap, is the one worth a look.
        index = IntStream.range(0, results.size())
                .boxed()
                .max(Comparator.comparingDouble(
                        i -> results.get(i).ok() ? results.get(i).longestGap().orElse(0) : Double.MAX_VALUE))
                .orElse(0);
        turn(0);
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
        position.setText(count > 1 ? "Answer " + (index + 1) + " of " + count : "Answer" + ending);
        Stream.of(previous, next).forEach(button -> Ui.present(button, count > 1));
        Ui.present(curl, side.filter(chosen -> !chosen.address().isEmpty()).isPresent());
        String engineSays = side.stream()
                .flatMapToDouble(chosen -> model.engineTtft(chosen.target(), result).stream())
                .mapToObj(mean -> "The engine's own recent mean: " + Unit.SECONDS.format(mean))
                .findFirst()
                .orElse("");
        waterfall.show(result, engineSays, display.theme.get());
        gaps.show(result, slo().shown(Kpi.ITL), display.theme.get());
    }

    private Slo slo() {
        return model.slo(side.map(chosen -> chosen.spec().model()).orElse(""));
    }

    private String curl() {
        return model.curl(side.orElseThrow(), shown);
    }

    private void say(Health health, String what, String more) {
        Ui.tone(banner, health);
        Ui.tone(glyph, health);
        headline.setText(what);
        detail.setText(more);
    }

    private static ProbeResult soFar(List<Chunk> chunks, double seconds) {
        return new ProbeResult(
                0,
                0,
                "",
                Waterfall.NONE,
                List.copyOf(chunks),
                seconds,
                OptionalInt.empty(),
                OptionalInt.empty(),
                0,
                0,
                Optional.empty(),
                Optional.empty(),
                List.of());
    }

    private static String text(List<Chunk> some) {
        return Text.printable(some.stream().map(Chunk::text).collect(joining()));
    }
}
