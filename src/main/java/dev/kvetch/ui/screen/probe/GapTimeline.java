package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.view.Scale;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Plot;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.text.TextAlignment;

/** Every gap of one answer, as wide and as tall as it was long, so that a freeze is a block that cannot be missed. */
final class GapTimeline extends Plot {
    private final Label summary = Ui.label("", "small");
    private List<Chunk> chunks = List.of();
    private double length = 1;
    private Optional<Slo.Limit> limit = Optional.empty();

    GapTimeline() {
        super("Every gap");
        legend.getChildren().add(summary);
        canvas.setOnMouseMoved(event -> note.setText(IntStream.range(1, chunks.size())
                .filter(i -> x(chunks.get(i - 1).at()) <= event.getX()
                        && x(chunks.get(i).at()) >= event.getX())
                .mapToObj(i -> "gap " + i + ": " + Unit.SECONDS.format(gap(i)) + ", before “"
                        + Text.line(chunks.get(i).text(), 20) + "”")
                .findFirst()
                .orElse("")));
        canvas.setOnMouseExited(event -> note.setText(""));
    }

    void show(ProbeResult result, Optional<Slo.Limit> newLimit, Theme colours) {
        // An answer that hangs is one gap that has not ended.
        chunks = Stream.concat(
                        result.chunks().stream(),
                        result.silence().stream().mapToObj(silence -> new Chunk(result.e2e(), Chunk.Kind.ANSWER, "…")))
                .toList();
        length = Math.max(0.001, result.e2e());
        limit = newLimit;
        long slow = IntStream.range(1, chunks.size())
                .filter(i -> judge(gap(i)).abnormal())
                .count();
        summary.setText(chunks.size() < 2 ? "" : describe(result, chunks.size() - 1L, slow));
        repaint(colours);
    }

    @Override
    protected String paint(GraphicsContext pen, Theme colours) {
        if (chunks.size() < 2) {
            return "A freeze shows here as a block";
        }
        Scale scale = Scale.linear(
                IntStream.range(1, chunks.size()).mapToDouble(this::gap).max().orElse(0), Unit.SECONDS, mostTicks());
        paintScale(pen, colours, scale, Unit.SECONDS);
        double first = x(chunks.get(0).at());
        pen.setFill(colours.get(Token.MUTED).deriveColor(0, 1, 1, 0.14));
        pen.fillRect(left, y(1), first - left, bottom() - y(1));
        pen.setFill(colours.get(Token.MUTED));
        pen.setTextAlign(TextAlignment.CENTER);
        pen.fillText(first - left > 40 ? "TTFT" : "", (left + first) / 2, y(0.75));
        Scale.linear(length, Unit.SECONDS, 8).ticks().stream()
                .filter(tick -> x(tick) < canvas.getWidth() - 20)
                .forEach(tick -> pen.fillText(Scale.label(tick, Unit.SECONDS), x(tick), bottom() + 11));
        for (int i = 1; i < chunks.size(); i++) {
            double from = Math.rint(x(chunks.get(i - 1).at()));
            double width = Math.rint(x(chunks.get(i).at())) - from;
            double top = Math.min(bottom() - 1, Math.rint(y(scale.place(gap(i)))));
            pen.setFill(judge(gap(i)).abnormal() ? colours.of(judge(gap(i))) : colours.get(Token.SERIES_2));
            pen.fillRect(from, top, Math.max(1, width - (width >= 4 ? 1 : 0)), bottom() - top);
        }
        return "";
    }

    private Health judge(double gap) {
        return limit.map(found -> found.judge(gap)).orElse(Health.FINE);
    }

    private double gap(int index) {
        return chunks.get(index).at() - chunks.get(index - 1).at();
    }

    private double x(double seconds) {
        return left + seconds / length * plotWidth();
    }

    private static String describe(ProbeResult result, long gaps, long slow) {
        boolean tokens =
                result.outputTokens().isPresent() && !result.warnings().contains(ProbeResult.CHUNKS_ARE_NOT_TOKENS);
        String text = Text.count(gaps, "gap") + (tokens ? " between tokens" : " between chunks");
        if (result.buffered()) {
            text += ", as a proxy let them through";
        }
        return slow == 0 ? text : text + "; " + slow + " past the SLO's limit";
    }
}
