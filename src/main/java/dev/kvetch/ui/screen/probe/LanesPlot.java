package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.present.view.Scale;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Plot;
import dev.kvetch.ui.widget.Ui;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.text.TextAlignment;

/** Every request of a run on one time axis, a lane each: a thin bar while it waits, and a thick one while it streams. */
final class LanesPlot extends Plot {
    private static final double TALLEST = 22;
    private static final double LEAST_FOR_TEXT = 10.5;
    private static final double FIGURES = 60;

    private List<Lane> lanes = List.of();
    private Optional<Lane> chosen = Optional.empty();
    private Optional<Slo.Limit> ttftLimit = Optional.empty();
    private Optional<Slo.Limit> gapLimit = Optional.empty();
    private final Label summary = Ui.label("", "muted", "small");
    private double length = 1;

    LanesPlot(Consumer<Lane> onChoice) {
        super("Requests");
        legend.getChildren().add(summary);
        canvas.setOnMouseMoved(
                event -> note.setText(at(event.getY()).map(LanesPlot::describe).orElse("")));
        canvas.setOnMouseExited(event -> note.setText(""));
        canvas.setOnMouseClicked(event -> at(event.getY()).ifPresent(onChoice));
        Ui.styled(canvas, "clickable");
    }

    void show(List<Lane> all, Optional<Lane> newChosen, Slo slo, Theme colours) {
        lanes = all;
        chosen = newChosen;
        ttftLimit = slo.shown(Kpi.TTFT);
        gapLimit = slo.shown(Kpi.ITL);
        length = all.stream()
                .mapToDouble(lane -> lane.start() + lane.result().e2e())
                .reduce(0.001, Math::max);
        long late = all.stream().filter(lane -> waitHealth(lane).abnormal()).count();
        summary.setText("Thin: the wait. Thick: the answer. Amber and red: a wait or a gap past the SLO."
                + ttftLimit
                        .filter(limit -> late > 0)
                        .map(limit -> "  " + late + " of " + all.size() + " waited over "
                                + ProbeText.time(limit.first()) + ".")
                        .orElse(""));
        repaint(colours);
    }

    @Override
    protected String paint(GraphicsContext pen, Theme colours) {
        if (lanes.isEmpty()) {
            return "Each request gets a lane here as it is sent";
        }
        left = lanes.get(0).role() == ProbeRun.Role.SINGLE ? 40 : 88;
        pen.setTextAlign(TextAlignment.CENTER);
        for (double tick : Scale.linear(length, Unit.SECONDS, 8).ticks()) {
            if (tick <= length) {
                pen.setFill(colours.get(Token.BORDER));
                pen.fillRect(Math.floor(x(tick)), 0, 1, bottom());
                pen.setFill(colours.get(Token.MUTED));
                pen.fillText(Scale.label(tick, Unit.SECONDS), x(tick), bottom() + 11);
            }
        }
        pen.setTextAlign(TextAlignment.RIGHT);
        pen.fillText("TTFT", canvas.getWidth() - 2, bottom() + 11);
        // Where there are more lanes than pixels, each row shows the one of its lanes that waited longest.
        int stride = (int) Math.ceil(1 / row());
        int named = (int) Math.ceil(LEAST_FOR_TEXT / row() / stride) * stride;
        for (int i = 0; i < lanes.size(); i += stride) {
            Lane lane = Collections.max(
                    lanes.subList(i, Math.min(lanes.size(), i + stride)),
                    Comparator.comparing(Lane::failed).thenComparingDouble(Lane::waited));
            paint(pen, colours, lane, i * row(), stride * row());
            if (i % named == 0) {
                paintWords(pen, colours, lane, i * row() + Math.max(row(), LEAST_FOR_TEXT) / 2);
            }
        }
        return "";
    }

    private void paint(GraphicsContext pen, Theme colours, Lane lane, double top, double height) {
        if (chosen.filter(one -> one.role() == lane.role() && one.index() == lane.index())
                .isPresent()) {
            pen.setFill(colours.get(Token.ACCENT).deriveColor(0, 1, 1, 0.16));
            pen.fillRect(0, top, canvas.getWidth(), height);
        }
        Health wait = lane.failed() && lane.result().chunks().isEmpty() ? Health.CRITICAL : waitHealth(lane);
        pen.setFill(wait.abnormal() ? colours.of(wait) : colours.get(Token.MUTED));
        bar(pen, lane.start(), lane.start() + lane.waited(), top + height / 2, Math.min(3, height * 0.3));
        List<Chunk> chunks = lane.result().chunks();
        if (chunks.isEmpty()) {
            return;
        }
        pen.setFill(lane.failed() ? colours.of(Health.CRITICAL) : colours.get(Token.SERIES_2));
        bar(pen, lane.start() + lane.waited(), lane.start() + lane.result().e2e(), top + height / 2, height * 0.66);
        for (int i = 1; i < chunks.size() && gapLimit.isPresent(); i++) {
            Health gap =
                    gapLimit.get().judge(chunks.get(i).at() - chunks.get(i - 1).at());
            if (gap.abnormal()) {
                pen.setFill(colours.of(gap));
                bar(
                        pen,
                        lane.start() + chunks.get(i - 1).at(),
                        lane.start() + chunks.get(i).at(),
                        top + height / 2,
                        height * 0.66);
            }
        }
    }

    private void paintWords(GraphicsContext pen, Theme colours, Lane lane, double y) {
        pen.setTextAlign(TextAlignment.RIGHT);
        pen.setFill(colours.get(Token.MUTED));
        pen.fillText(lane.name(), left - 6, y);
        Health health = lane.failed() ? Health.CRITICAL : waitHealth(lane);
        pen.setFill(health.abnormal() ? colours.of(health) : colours.get(Token.TEXT));
        pen.fillText(lane.outcome(), canvas.getWidth() - 2, y);
    }

    private void bar(GraphicsContext pen, double from, double to, double middle, double thickness) {
        double height = Math.max(1, Math.rint(thickness));
        pen.fillRect(x(from), Math.rint(middle - height / 2), Math.max(1, x(to) - x(from)), height);
    }

    private Health waitHealth(Lane lane) {
        return ttftLimit
                .filter(limit -> lane.role() != ProbeRun.Role.HUGE_PROMPT)
                .map(limit -> limit.judge(lane.waited()))
                .orElse(Health.FINE);
    }

    private Optional<Lane> at(double y) {
        int index = (int) (y / row());
        return y >= 0 && index < lanes.size() ? Optional.of(lanes.get(index)) : Optional.empty();
    }

    private double row() {
        return Math.min(TALLEST, bottom() / Math.max(1, lanes.size()));
    }

    private double x(double seconds) {
        return left + seconds / length * (plotWidth() - FIGURES);
    }

    private static String describe(Lane lane) {
        ProbeResult result = lane.result();
        return lane.title() + ": "
                + (lane.failed()
                        ? "failed after " + ProbeText.time(result.e2e())
                        : "TTFT " + ProbeText.time(result.ttft()) + ", TPOT " + ProbeText.time(result.tpot())
                                + ", longest gap " + ProbeText.time(result.longestGap()));
    }
}
