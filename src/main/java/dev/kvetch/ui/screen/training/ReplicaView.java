package dev.kvetch.ui.screen.training;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.sim.EngineState;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Surface;
import dev.kvetch.ui.widget.Ui;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import javafx.geometry.VPos;
import javafx.scene.Node;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;
import org.jspecify.annotations.Nullable;

/** Draws one engine from the inside: its queue, each running request's prompt and answer, its KV pool and its last steps. */
final class ReplicaView extends Region {
    private static final double HEADER = 40;
    private static final double TITLES = 36;
    private static final double STRIP = 58;
    private static final double GUTTER = 16;
    private static final double STRIP_SECONDS = 8;
    private static final int MOST_SLOTS_SHOWN = 48;
    private static final long FLASH_NANOS = 900_000_000;

    /** A lesson leaves out what it has not explained yet. Each has all that the one before has. */
    enum Detail {
        BATCH,
        STEPS,
        POOL
    }

    private record Box(double x, double y, double width, double height) {}

    private final Surface surface = new Surface();
    private final HBox header;
    private final Map<Token, Rectangle> swatches = new EnumMap<>(Token.class);
    private Optional<EngineState> shown = Optional.empty();
    private @Nullable Theme theme;
    private Detail detail = Detail.POOL;
    private final Label prefixKey = key("Shared prefix", Token.SERIES_4);
    private final Label evictedKey = key("Evicted", Token.WARNING);
    private long flashTokens;
    private long flashUntil = System.nanoTime();

    ReplicaView(Node chooser) {
        getStyleClass().add("card");
        header = Ui.row(
                12,
                Ui.keepWidth(Ui.label("Inside", "strong")),
                chooser,
                Ui.spacer(),
                prefixKey,
                key("Prompt", Token.SERIES_2),
                key("Answer", Token.SERIES_3),
                evictedKey);
        getChildren().addAll(header, surface);
        setMinHeight(230);
        setPrefHeight(230);
    }

    void setDetail(Detail wanted) {
        detail = wanted;
        paint();
    }

    /** @param now empty while the replica is down */
    void show(Optional<EngineState> now, Theme colours) {
        if (now.equals(shown) && colours.equals(theme)) {
            return;
        }
        long evicted = now.flatMap(after -> shown.filter(before -> after.time() - before.time() < 2)
                        .map(before -> after.pool().evicted() - before.pool().evicted()))
                .orElse(0L);
        if (evicted > 0) {
            flashTokens = evicted;
            flashUntil = System.nanoTime() + FLASH_NANOS;
        }
        shown = now;
        theme = colours;
        now.ifPresent(state -> {
            Ui.present(
                    prefixKey,
                    state.pool().cached() > 0 || state.running().stream().anyMatch(request -> request.shared() > 0));
            Ui.present(evictedKey, state.pool().evicted() > 0);
        });
        swatches.forEach((token, swatch) -> swatch.setFill(colours.get(token)));
        setAccessibleText(now.map(shown -> shown.queued() + " waiting, "
                        + shown.running().size() + " running, KV pool at " + usage(shown.pool()))
                .orElse("The replica is down"));
        paint();
    }

    @Override
    protected void layoutChildren() {
        header.resizeRelocate(12, 7, getWidth() - 24, HEADER - 12);
        if (surface.place(12, HEADER, getWidth() - 24, getHeight() - HEADER - 10)) {
            paint();
        }
    }

    private Label key(String name, Token token) {
        Label label = Ui.label(name, "muted", "small");
        label.setGraphic(swatches.computeIfAbsent(token, unused -> new Rectangle(9, 9)));
        return label;
    }

    private void paint() {
        GraphicsContext pen = surface.clear();
        Theme colours = theme;
        if (colours == null) {
            return;
        }
        pen.setTextBaseline(VPos.TOP);
        double width = surface.getWidth();
        if (shown.isEmpty()) {
            title(
                    pen,
                    colours,
                    width / 2 - 120,
                    surface.getHeight() / 2 - 24,
                    "THIS REPLICA IS DOWN",
                    "Its requests and its cache are gone.",
                    true);
            return;
        }
        EngineState now = shown.get();
        double height = surface.getHeight() - TITLES - (detail == Detail.BATCH ? 0 : STRIP + 10);
        double part = detail == Detail.POOL ? (width - 3 * GUTTER) / 100 : (width - 2 * GUTTER) / 67;
        Box queue = new Box(0, TITLES, Math.floor(15 * part), height);
        Box prompts = new Box(queue.width() + GUTTER, TITLES, Math.floor(26 * part), height);
        Box answers = new Box(prompts.x() + prompts.width() + GUTTER, TITLES, Math.floor(26 * part), height);
        double poolX = answers.x() + answers.width() + GUTTER;
        paintQueue(pen, colours, queue, now);
        paintBatch(pen, colours, prompts, answers, now);
        if (detail == Detail.POOL) {
            paintPool(pen, colours, new Box(poolX, TITLES, width - poolX, height), now);
        }
        if (detail != Detail.BATCH) {
            paintSteps(pen, colours, new Box(0, surface.getHeight() - STRIP, width, STRIP), now);
        }
    }

    private static void title(
            GraphicsContext pen, Theme colours, double x, double y, String heading, String figure, boolean abnormal) {
        pen.setFill(colours.get(Token.MUTED));
        pen.setFont(Font.font(Theme.FONT, FontWeight.BOLD, 10.5));
        pen.fillText(heading, x, y);
        pen.setFill(colours.get(abnormal ? Token.WARNING : Token.TEXT));
        pen.setFont(Font.font(Theme.FONT, 13));
        pen.fillText(figure, x, y + 14);
    }

    private static void paintQueue(GraphicsContext pen, Theme colours, Box box, EngineState now) {
        title(pen, colours, box.x(), 0, "WAITING", String.valueOf(now.queued()), now.queued() > 2);
        pen.setFill(colours.get(Token.RAISED));
        pen.fillRoundRect(box.x(), box.y(), box.width(), box.height(), 6, 6);
        int side = 13;
        int rows = Math.max(1, (int) (box.height() - 6) / side);
        // The head of the queue is nearest to the batch.
        for (int i = 0; i < Math.min(now.waiting().size(), rows * (int) ((box.width() - 6) / side)); i++) {
            int column = i / rows;
            pen.setFill(colours.get(now.waiting().get(i).preempted() ? Token.WARNING : Token.MUTED));
            pen.fillRoundRect(
                    box.x() + box.width() - 2 - side * (column + 1),
                    box.y() + 5 + side * (i % rows),
                    side - 3,
                    side - 3,
                    3,
                    3);
        }
    }

    /** A row for each request, and a faint one for each free place. */
    private void paintBatch(GraphicsContext pen, Theme colours, Box prompts, Box answers, EngineState now) {
        List<EngineState.Request> running = now.running();
        long prefilling =
                running.stream().filter(EngineState.Request::prefilling).count();
        boolean full = running.size() >= now.batchLimit();
        double longestPrompt = roundUp(
                running.stream().mapToInt(EngineState.Request::prompt).max().orElse(0), 1000);
        double longestAnswer = roundUp(
                running.stream().mapToInt(EngineState.Request::generated).max().orElse(0), 250);
        title(
                pen,
                colours,
                prompts.x(),
                0,
                "PROMPTS",
                prefilling + (detail == Detail.BATCH ? " being read" : " prefilling"),
                false);
        String writing = detail == Detail.BATCH ? " being written" : " decoding";
        title(
                pen,
                colours,
                answers.x(),
                0,
                "ANSWERS",
                (running.size() - prefilling) + writing + (full ? " · batch full" : " · cap " + now.batchLimit()),
                full);
        int rows = Math.max(
                running.size(), now.batchLimit() <= MOST_SLOTS_SHOWN ? now.batchLimit() : MOST_SLOTS_SHOWN / 2);
        double pitch = Math.min(48, prompts.height() / rows);
        for (int row = 0; row < rows; row++) {
            double y = Math.floor(prompts.y() + row * pitch);
            double thickness = Math.max(1, Math.floor(prompts.y() + (row + 1) * pitch) - y - rowGap(pitch));
            pen.setFill(colours.get(Token.RAISED));
            pen.fillRect(prompts.x(), y, prompts.width(), thickness);
            pen.fillRect(answers.x(), y, answers.width(), thickness);
            if (row < running.size()) {
                EngineState.Request request = running.get(row);
                double perToken = prompts.width() / longestPrompt;
                double fade = request.prefilling() ? 0 : 0.45;
                pen.setFill(colours.get(Token.MUTED).interpolate(colours.get(Token.CARD), 0.4));
                pen.fillRect(prompts.x(), y, request.prompt() * perToken, thickness);
                pen.setFill(colours.get(Token.SERIES_2).interpolate(colours.get(Token.CARD), fade));
                pen.fillRect(prompts.x(), y, Math.min(request.prompt(), request.computed()) * perToken, thickness);
                pen.setFill(colours.get(Token.SERIES_4).interpolate(colours.get(Token.CARD), fade));
                pen.fillRect(prompts.x(), y, request.shared() * perToken, thickness);
                pen.setFill(colours.get(request.preempted() && request.prefilling() ? Token.WARNING : Token.SERIES_3));
                pen.fillRect(answers.x(), y, request.generated() * answers.width() / longestAnswer, thickness);
            }
        }
    }

    /** What is held comes first, request by request, then what was just evicted, then the cached prefixes that no request uses. */
    private void paintPool(GraphicsContext pen, Theme colours, Box box, EngineState now) {
        EngineState.Pool pool = now.pool();
        title(
                pen,
                colours,
                box.x(),
                0,
                "KV POOL",
                usage(pool) + " of " + Unit.TOKENS.format(pool.capacity())
                        + (pool.preemptions() > 0 ? " · " + pool.preemptions() + " evicted" : ""),
                pool.held() > 0.9 * pool.capacity());
        NavigableMap<Long, Color> upTo = new TreeMap<>();
        long tokens = pool.held()
                - now.running().stream()
                        .mapToLong(request -> request.computed() - request.shared())
                        .sum();
        // What is held beyond that is shared, or else is reserved for a prompt that is still being read.
        upTo.put(
                tokens,
                colours.get(
                        now.running().stream().anyMatch(request -> request.shared() > 0)
                                ? Token.SERIES_4
                                : Token.SERIES_2));
        for (EngineState.Request request : now.running()) {
            tokens += Math.min(request.prompt(), request.computed()) - request.shared();
            upTo.putIfAbsent(tokens, colours.get(Token.SERIES_2));
            tokens += Math.max(0, request.computed() - request.prompt());
            upTo.putIfAbsent(tokens, colours.get(Token.SERIES_3));
        }
        upTo.putIfAbsent(
                tokens + pool.cached(), colours.get(Token.SERIES_4).interpolate(colours.get(Token.CARD), 0.65));
        upTo.put(Long.MAX_VALUE, colours.get(Token.BORDER));
        long evictedFrom = System.nanoTime() - flashUntil < 0 ? pool.capacity() - flashTokens : Long.MAX_VALUE;
        int side = box.height() < 180 ? 10 : 13;
        int columns = Math.max(1, (int) (box.width() + 2) / side);
        int cells = columns * Math.max(1, (int) (box.height() + 2) / side);
        for (int cell = 0; cell < cells; cell++) {
            long middle = (long) ((cell + 0.5) * pool.capacity() / cells);
            int row = cell / columns;
            pen.setFill(
                    middle >= evictedFrom
                            ? colours.get(Token.WARNING)
                            : requireNonNull(upTo.higherEntry(middle)).getValue());
            pen.fillRect(box.x() + side * (cell % columns), box.y() + side * row, side - 2, side - 2);
        }
    }

    /** A step is as wide as it was long, and the longer the taller. */
    private static void paintSteps(GraphicsContext pen, Theme colours, Box box, EngineState now) {
        DoubleSummaryStatistics seconds =
                now.steps().stream().mapToDouble(EngineState.Step::seconds).summaryStatistics();
        boolean any = now.steps().stream().anyMatch(step -> step.start() + step.seconds() > now.time() - STRIP_SECONDS);
        pen.setFont(Font.font(Theme.FONT, FontWeight.BOLD, 10.5));
        pen.setFill(colours.get(Token.MUTED));
        pen.fillText("STEPS, LAST 8 S", box.x(), box.y() + 1);
        pen.setFont(Font.font(Theme.FONT, 11.5));
        pen.setFill(colours.get(now.hung() || (any && seconds.getMax() >= 0.5) ? Token.WARNING : Token.MUTED));
        String caption = "Idle.";
        if (now.hung()) {
            caption = "The engine has hung.";
        } else if (any) {
            caption = "From " + Unit.SECONDS.format(seconds.getMin()) + " to " + Unit.SECONDS.format(seconds.getMax())
                    + ". Each gives every answer its next token; one that also prefills takes longer.";
        }
        pen.fillText(caption, box.x() + 104, box.y());
        double bottom = box.y() + box.height();
        pen.setFill(colours.get(Token.BORDER));
        pen.fillRect(box.x(), bottom - 1, box.width(), 1);
        for (EngineState.Step step : now.steps()) {
            double from = Math.max(0, box.width() * (1 + (step.start() - now.time()) / STRIP_SECONDS));
            double to = box.width() * Math.min(1, 1 + (step.start() + step.seconds() - now.time()) / STRIP_SECONDS);
            double height =
                    Math.rint((box.height() - 19) * Math.max(0.1, Math.min(1, Math.log10(step.seconds() / 0.008) / 2)));
            if (to > from) {
                pen.setFill(colours.get(step.prefilled() > 0 ? Token.SERIES_2 : Token.SERIES_3));
                pen.fillRect(
                        Math.floor(from), bottom - height, Math.max(1, Math.floor(to) - Math.floor(from) - 1), height);
            }
        }
    }

    private static String usage(EngineState.Pool pool) {
        return Unit.RATIO.format(Math.min(1, (double) pool.held() / pool.capacity()));
    }

    /** By doublings, so that the scale seldom changes. */
    private static double roundUp(int longest, double least) {
        return least * Math.pow(2, Math.max(0, Math.ceil(Math.log(longest / least) / Math.log(2))));
    }

    private static int rowGap(double pitch) {
        if (pitch >= 9) {
            return 2;
        }
        return pitch >= 3 ? 1 : 0;
    }
}
