package dev.kvetch.ui.probe;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.Chunk;
import dev.kvetch.model.Health;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.Slo;
import dev.kvetch.model.Text;
import dev.kvetch.model.Unit;
import dev.kvetch.ui.session.Session;
import dev.kvetch.ui.widget.BarChart;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** One probe: its answer as it arrives, its timings, and every gap. */
final class ProbeView extends VBox {
    private record Figure(String title, Kpi kpi, Function<ProbeResult, OptionalDouble> value, String meaning) {}

    private static final List<Figure> FIGURES = List.of(
            new Figure(
                    "TTFT",
                    Kpi.TTFT,
                    ProbeResult::ttft,
                    "From sending the request, connecting included, to the first text, reasoning or tool call."),
            new Figure(
                    "TPOT",
                    Kpi.TPOT,
                    ProbeResult::tpot,
                    "From the first output to the last, over the tokens after the first."),
            new Figure(
                    "Median gap",
                    Kpi.ITL,
                    result -> DoubleStream.of(ProbeResult.percentile(result.gaps(), 0.5))
                            .filter(Double::isFinite)
                            .findFirst(),
                    "The middle one of the gaps between chunks."),
            new Figure("Longest gap", Kpi.ITL, ProbeResult::longestGap, "The longest that the answer stood still."),
            new Figure(
                    "E2E",
                    Kpi.E2E,
                    result -> OptionalDouble.of(result.e2e()),
                    "From sending the request to the end of the stream."));

    private final Session session;
    private final List<Label> values = new ArrayList<>();
    private final Label tokens = Ui.label("–", "figure");
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 10);
    private final Label status =
            Ui.named("probe-status", Ui.paragraph("Send a probe to measure what a user would feel now.", "toned"));
    private final Label remarks = Ui.paragraph("", "muted", "small");
    private final TextArea answer = Ui.named("probe-answer", Ui.styled(new TextArea(), "answer"));
    private final BarChart gaps = new BarChart("Each gap between chunks", Unit.SECONDS);
    private final Queue<Chunk> arriving = new ConcurrentLinkedQueue<>();
    private final List<Chunk> chunks = new ArrayList<>();

    /** The probe's thread only queues chunks, so that drawing never delays its clock. */
    private final Timeline drain = new Timeline(new KeyFrame(javafx.util.Duration.millis(80), event -> drain()));

    private String replica = "";
    private long started;
    private List<Double> shownGaps = List.of();

    ProbeView(Session session) {
        super(Ui.GAP);
        this.session = session;
        List<Region> tiles = new ArrayList<>();
        for (Figure figure : FIGURES) {
            Label value = Ui.named(
                    "probe-" + figure.title().toLowerCase(Locale.ROOT).replace(' ', '-'),
                    Ui.label("–", "figure", "toned"));
            values.add(value);
            tiles.add(tile(figure.title(), value, figure.meaning()));
        }
        tiles.add(tile("Output", tokens, "Tokens as the server counted them, or chunks when it gave no count."));
        answer.setEditable(false);
        answer.setWrapText(true);
        answer.setPrefHeight(0);
        Ui.present(remarks, false);
        GridPane figures = Ui.columns(tiles.size(), tiles);
        figures.setMinHeight(USE_PREF_SIZE);
        gaps.setPrefHeight(0);
        gaps.setMinHeight(200);
        getChildren()
                .addAll(
                        figures,
                        Ui.growing(Ui.styled(
                                new VBox(8, Ui.row(8, glyph, status), remarks, Ui.growing(answer)), "card", "roomy")),
                        Ui.growing(gaps));
        setPrefWidth(0);
        drain.setCycleCount(Animation.INDEFINITE);
    }

    Consumer<Chunk> begin(String name) {
        replica = name;
        started = System.nanoTime();
        arriving.clear();
        chunks.clear();
        answer.clear();
        Ui.present(remarks, false);
        drain.play();
        drain();
        return arriving::add;
    }

    void abandon() {
        drain.stop();
    }

    void finish(String name, ProbeResult result) {
        drain.stop();
        answer.setText(text(result.chunks()));
        String prompt = result.promptTokens().isPresent()
                ? " a prompt of " + result.promptTokens().getAsInt() + " tokens"
                : "";
        say(
                result.ok() ? Health.FINE : Health.CRITICAL,
                result.error()
                        .map(error -> "Failed on " + name + ": " + error)
                        .orElse(name + " answered" + prompt
                                + (result.model().isEmpty() ? "" : " with " + result.model()) + ". Finish reason: "
                                + result.finishReason().orElse("none") + "."));
        List<String> notes = new ArrayList<>(
                result.warnings().stream().map(ProbeResult::explain).toList());
        if (result.ttftAnswer().isPresent() && !result.ttftAnswer().equals(result.ttft())) {
            notes.add("The answer itself began after "
                    + Unit.SECONDS.format(result.ttftAnswer().getAsDouble()) + "; before that came reasoning.");
        }
        remarks.setText(String.join("\n", notes));
        Ui.present(remarks, !notes.isEmpty());
        showFigures(result);
    }

    void repaint() {
        Optional<Slo.Limit> limit = session.site().get().slo().shown(Kpi.ITL);
        List<BarChart.Bar> bars = IntStream.range(0, shownGaps.size())
                .mapToObj(i -> new BarChart.Bar(
                        shownGaps.get(i),
                        i % 10 == 0 ? String.valueOf(i + 1) : "",
                        "gap " + (i + 1) + ": " + Unit.SECONDS.format(shownGaps.get(i)),
                        limit.map(found -> found.judge(shownGaps.get(i))).orElse(Health.FINE)))
                .toList();
        long slow = bars.stream().filter(bar -> bar.health().abnormal()).count();
        gaps.summary()
                .setText(
                        bars.isEmpty()
                                ? ""
                                : Text.count(bars.size(), "gap") + ", p95 "
                                        + Unit.SECONDS.format(ProbeResult.percentile(shownGaps, 0.95))
                                        + (slow == 0 ? "" : "; " + slow + " past the SLO's limit"));
        gaps.show(bars, "A freeze shows here as a tall bar", session.theme.get());
    }

    private void drain() {
        int before = chunks.size();
        for (Chunk chunk; (chunk = arriving.poll()) != null; ) {
            chunks.add(chunk);
        }
        answer.appendText(text(chunks.subList(before, chunks.size())));
        say(
                Health.UNKNOWN,
                chunks.isEmpty() ? "Waiting for the first token from " + replica + "…" : replica + " is answering…");
        showFigures(new ProbeResult(
                0,
                "",
                List.copyOf(chunks),
                (System.nanoTime() - started) / 1e9,
                OptionalInt.empty(),
                OptionalInt.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of()));
    }

    private void showFigures(ProbeResult result) {
        for (int i = 0; i < FIGURES.size(); i++) {
            OptionalDouble value = FIGURES.get(i).value().apply(result);
            Health health = session.site()
                    .get()
                    .slo()
                    .shown(FIGURES.get(i).kpi())
                    .map(limit -> limit.judge(value.orElse(Double.NaN)))
                    .orElse(Health.FINE);
            Ui.tone(values.get(i), health).setText(value.isPresent() ? Unit.SECONDS.format(value.getAsDouble()) : "–");
            values.get(i).setGraphic(health.abnormal() ? Ui.glyph(health, 10) : null);
        }
        tokens.setText(result.tokens() + (result.outputTokens().isPresent() ? " tokens" : " chunks"));
        shownGaps = result.gaps();
        repaint();
    }

    private void say(Health health, String text) {
        Ui.tone(glyph, health);
        Ui.tone(status, health).setText(text);
    }

    private static String text(List<Chunk> some) {
        return Text.printable(some.stream().map(Chunk::text).collect(joining()));
    }

    private static Region tile(String title, Label value, String meaning) {
        VBox tile = Ui.styled(new VBox(2, Ui.label(title, "muted", "small"), value), "card");
        return Ui.clickable(tile, () -> Explainer.show(tile, title, meaning));
    }
}
