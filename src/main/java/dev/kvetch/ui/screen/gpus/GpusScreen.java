package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Guide;
import dev.kvetch.ui.widget.Notes;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.Tabs;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/** Which card? A map of the hosts, a table, and the chosen GPU's figures and charts. */
public final class GpusScreen implements Screen {
    private static final double SIDE_WIDTH = 296;
    private static final double CHART_HEIGHT = 150;
    private static final List<Kpi> SHADES =
            List.of(Kpi.GPU_UTIL, Kpi.GPU_TEMPERATURE, Kpi.GPU_POWER, Kpi.GPU_MEMORY_USED);

    private final GpusViewModel model;
    private final SearchBar search =
            new SearchBar("gpu-search", "Search by host, model, replica or state", () -> redraw(false));
    private final Label pointed = Ui.label("", "muted", "small");
    private final HostMap map = new HostMap(this::pick, this::point);
    private final GpuTable table;
    private final VBox tableCard;
    private final List<GpuChart> charts = Stream.of(Kpi.GPU_UTIL, Kpi.GPU_TEMPERATURE, Kpi.GPU_POWER, Kpi.GPU_CLOCK)
            .map(GpuChart::new)
            .toList();
    private final StackPane chartArea = new StackPane();
    private final GpuCard card;
    private final Notes events = new Notes((node, kpi) -> {});
    private final HBox content;
    private final Guide guide = new Guide("gpu-guide");
    private final Runnable editTargets;
    private final StackPane root;
    private Kpi shade = Kpi.GPU_TEMPERATURE;
    private int chartColumns;

    public GpusScreen(GpusViewModel model, Runnable editTargets) {
        this.model = model;
        this.editTargets = editTargets;
        card = new GpuCard(model::open);
        card.setMinHeight(Region.USE_PREF_SIZE);
        table = new GpuTable(this::choose, model::open, () -> redraw(false));
        tableCard = Ui.styled(new VBox(Ui.growing(table)), "card");
        tableCard.setStyle("-fx-padding: 4 6;");
        Tabs<Kpi> shades = new Tabs<>(SHADES, GpusScreen::withUnit, kpi -> {
            shade = kpi;
            redraw(true);
        });
        pointed.setMinWidth(0);
        VBox mapCard = Ui.styled(
                new VBox(
                        6,
                        Ui.row(
                                10,
                                Ui.keepWidth(Ui.label("Hosts", "strong")),
                                pointed,
                                Ui.spacer(),
                                Ui.keepWidth(shades)),
                        map),
                "card");
        mapCard.setMinHeight(Region.USE_PREF_SIZE);
        VBox list = Ui.growing(new VBox(Ui.GAP, search, mapCard, tableCard, Ui.growing(chartArea)));
        list.setPrefWidth(0);
        list.setMinWidth(0);
        VBox faults = Ui.growing(Ui.styled(new VBox(Ui.growing(Ui.scrolling(events))), "card"));
        faults.setPrefHeight(0);
        VBox side = new VBox(Ui.GAP, card, faults);
        side.setMinWidth(SIDE_WIDTH);
        side.setPrefWidth(SIDE_WIDTH);
        content = new HBox(Ui.GAP, list, side);
        root = new StackPane(content, guide);
        root.setMinSize(0, 0);
        map.room.bind(root.heightProperty().multiply(0.24));
        Stream.of(root.heightProperty(), map.prefHeightProperty())
                .forEach(size -> size.addListener(unused -> divide()));
        model.trends.addListener(unused -> redraw(table.isHover()));
        shades.choose(shade);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        content.setVisible(!snapshot.gpus().isEmpty());
        Ui.present(guide, snapshot.gpus().isEmpty());
        if (guide.isVisible()) {
            GpuGuide.fill(guide, model.someHost(), Optional.of(editTargets).filter(any -> model.hasOwnTargets()));
        }
        events.show(model.update(snapshot));
        redraw(table.isHover());
        divide();
    }

    private void choose(GpuState state) {
        model.choose(state);
        Platform.runLater(() -> redraw(true));
    }

    private void pick(GpuState state) {
        model.choose(state);
        redraw(true);
        table.scrollTo(Math.max(0, table.getSelectionModel().getSelectedIndex() - 1));
    }

    private void point(Optional<GpuState> at) {
        pointed.setText(at.map(state -> state.gpu().name() + " · " + state.word() + " · "
                        + Ui.figure(state.gpu().readings(), shade, Stat.MEAN))
                .orElse(""));
    }

    private void redraw(boolean holdRows) {
        Predicate<GpuState> matches = state -> search.matches(state::words);
        Theme theme = model.display.theme.get();
        List<GpuState> all = model.gpus();
        List<GpuState> rows = model.rows(matches, table.order(), holdRows);
        search.show(
                true, search.isEmpty() ? GpuState.tally(all) : rows.size() + " of " + Text.count(all.size(), "GPU"));
        model.chosen(matches).ifPresent(chosen -> {
            map.show(all, shade, matches, chosen.id(), theme);
            table.show(rows, chosen.id(), model.trends.get(), theme);
            card.show(chosen);
            charts.forEach(chart -> chart.show(chosen, model.trends.get(), model.display.times(), theme));
        });
    }

    /** The table takes what its rows need, up to all but a strip of charts, and the charts take the rest. */
    private void divide() {
        double free = root.getHeight() - map.getPrefHeight() - 112;
        double rows = Math.max(
                0,
                Math.min(model.gpus().size() * GpuTable.ROW_HEIGHT + 42, free - Math.max(CHART_HEIGHT, free * 0.28)));
        tableCard.setPrefHeight(rows);
        tableCard.setMinHeight(Math.min(rows, 120));
        int columns = free - rows >= 2 * CHART_HEIGHT + Ui.GAP ? 2 : charts.size();
        if (columns != chartColumns) {
            chartColumns = columns;
            charts.forEach(chart -> chart.setPrefHeight(0));
            chartArea.getChildren().setAll(Ui.columns(columns, charts));
        }
    }

    private static String withUnit(Kpi kpi) {
        return switch (kpi) {
            case GPU_UTIL -> "Utilisation %";
            case GPU_TEMPERATURE -> "Temperature °C";
            case GPU_POWER -> "Power W";
            default -> "Memory GiB";
        };
    }
}
