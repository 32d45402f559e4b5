package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.theme.Token;
import dev.kvetch.ui.widget.Surface;
import dev.kvetch.ui.widget.Ui;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.geometry.VPos;
import javafx.scene.canvas.GraphicsContext;
import javafx.scene.layout.Region;
import javafx.scene.text.Font;
import javafx.scene.text.TextAlignment;

/** A tile for each GPU, grouped by host. A tile keeps its place, and its shade is one KPI. */
final class HostMap extends Region {
    private static final double LEAST_FOR_FIGURE = 24;
    private static final double LETTER_WIDTH = 6.2;

    /** Where the shades of temperature begin. */
    private static final double COOL_CELSIUS = 30;

    /** The most height that it may take. */
    final DoubleProperty room = new SimpleDoubleProperty(160);

    private final Surface canvas = new Surface();
    private List<List<GpuState>> hosts = List.of();
    private HostLayout layout = HostLayout.fit(List.of(), 1, 1);
    private Runnable paint = () -> {};

    /** @param onHover is given nothing when the pointer leaves a tile */
    HostMap(Consumer<GpuState> onChoice, Consumer<Optional<GpuState>> onHover) {
        getChildren().add(Ui.styled(canvas, "clickable"));
        setAccessibleText("A map of the hosts and their GPUs. The table lists the same.");
        setMinHeight(USE_PREF_SIZE);
        canvas.setOnMouseClicked(event -> at(event.getX(), event.getY()).ifPresent(onChoice));
        canvas.setOnMouseMoved(event -> onHover.accept(at(event.getX(), event.getY())));
        canvas.setOnMouseExited(event -> onHover.accept(Optional.empty()));
        Stream.of(room, widthProperty()).forEach(size -> size.addListener(unused -> fit()));
    }

    /** @param matches the others are dimmed */
    void show(List<GpuState> states, Kpi shade, Predicate<GpuState> matches, String chosen, Theme colours) {
        List<Integer> before = counts();
        hosts = List.copyOf(states.stream()
                .collect(Collectors.groupingBy(GpuState::host, LinkedHashMap::new, Collectors.toList()))
                .values());
        if (!counts().equals(before)) {
            fit();
        }
        double highest = states.stream()
                .mapToDouble(state -> state.figure(shade))
                .filter(Double::isFinite)
                .max()
                .orElse(1);
        paint = () -> {
            GraphicsContext pen = canvas.clear();
            pen.setFont(Font.font(Theme.FONT, 10.5));
            pen.setTextBaseline(VPos.CENTER);
            for (int host = 0; host < hosts.size(); host++) {
                paintName(pen, colours, host);
                for (int place = 0; place < hosts.get(host).size(); place++) {
                    GpuState state = hosts.get(host).get(place);
                    pen.setGlobalAlpha(matches.test(state) ? 1 : 0.2);
                    pen.save();
                    pen.translate(layout.x(host, place) + 1, layout.y(host, place) + 1);
                    paintTile(pen, colours, state, shade, highest, state.id().equals(chosen));
                    pen.restore();
                }
                pen.setGlobalAlpha(1);
            }
        };
        paint.run();
    }

    @Override
    protected void layoutChildren() {
        if (canvas.place(0, 0, getWidth(), getHeight())) {
            paint.run();
        }
    }

    private List<Integer> counts() {
        return hosts.stream().map(List::size).toList();
    }

    private void fit() {
        layout = HostLayout.fit(counts(), Math.max(HostLayout.LARGEST, getWidth() - 2), room.get());
        setPrefHeight(layout.height() + 2);
        paint.run();
    }

    private void paintName(GraphicsContext pen, Theme colours, int host) {
        if (layout.hasNames()) {
            HostLayout.Block block = layout.blocks().get(host);
            String name = hosts.get(host).get(0).host();
            int fits = (int) (block.width() / LETTER_WIDTH);
            pen.setFill(colours.get(Token.MUTED));
            pen.setTextAlign(TextAlignment.LEFT);
            // Hosts' names mostly differ at the end.
            pen.fillText(
                    name.length() > fits ? "…" + name.substring(name.length() - fits + 1) : name,
                    block.x() + 1,
                    block.y() - 7);
        }
    }

    private void paintTile(
            GraphicsContext pen, Theme colours, GpuState state, Kpi shade, double highest, boolean chosen) {
        double size = layout.tile() - (layout.hasNames() ? 3 : 1);
        double figure = state.figure(shade);
        boolean fault = state.health().abnormal();
        if (fault) {
            pen.setFill(colours.of(state.health()));
            pen.fillRect(0, 0, size, size);
        } else if (Double.isNaN(figure)) {
            pen.setStroke(colours.get(Token.MUTED));
            pen.strokeRect(0.5, 0.5, size - 1, size - 1);
        } else {
            pen.setFill(colours.get(Token.CARD)
                    .interpolate(colours.get(Token.GAUGE), 0.08 + 0.5 * share(state, shade, highest)));
            pen.fillRect(0, 0, size, size);
        }
        pen.setFill(colours.get(fault ? Token.CARD : Token.TEXT));
        pen.setTextAlign(TextAlignment.CENTER);
        if (layout.tile() >= LEAST_FOR_FIGURE) {
            pen.fillText((fault ? "!" : "") + brief(shade, figure), size / 2, size / 2, size - 2);
        } else if (fault && layout.hasNames()) {
            pen.fillText("!", size / 2, size / 2);
        }
        if (chosen) {
            pen.setStroke(colours.get(Token.TEXT));
            pen.setLineWidth(2);
            pen.strokeRect(0, 0, size, size);
        }
    }

    private static double share(GpuState state, Kpi kpi, double highest) {
        double least = kpi == Kpi.GPU_TEMPERATURE ? COOL_CELSIUS : 0;
        double whole = Double.isNaN(state.whole(kpi)) ? highest : state.whole(kpi);
        return whole > least ? Math.max(0, Math.min(1, (state.figure(kpi) - least) / (whole - least))) : 0;
    }

    /** In the unit that the choice of shade names. */
    private static String brief(Kpi kpi, double figure) {
        double scale = switch (kpi) {
            case GPU_UTIL -> 100;
            case GPU_MEMORY_USED -> 0x1p-30;
            default -> 1;
        };
        return Double.isNaN(figure) ? "?" : String.valueOf(Math.round(figure * scale));
    }

    private Optional<GpuState> at(double x, double y) {
        for (int host = 0; host < hosts.size(); host++) {
            HostLayout.Block block = layout.blocks().get(host);
            int column = (int) Math.floor((x - block.x()) / layout.tile());
            int place = (int) Math.floor((y - block.y()) / layout.tile()) * block.columns() + column;
            if (column >= 0
                    && column < block.columns()
                    && place >= 0
                    && place < hosts.get(host).size()) {
                return Optional.of(hosts.get(host).get(place));
            }
        }
        return Optional.empty();
    }
}
