package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.map.MapPane;
import dev.kvetch.ui.screen.fleet.FleetRows.Group;
import dev.kvetch.ui.screen.fleet.FleetRows.Row;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.SplitChart;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.control.skin.VirtualFlow;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/**
 * Where is it? The deployment as a map, above the replicas as a table. Tree items stay fixed and rows move between them: to change an item's value, or
 * the order of the items, would make the table build all its cells anew, and stutter at every snapshot.
 */
public final class FleetScreen implements Screen {
    private static final double ROW_HEIGHT = 32;
    private static final double LEAST_CHART_HEIGHT = 140;

    /** The table's search, heading and key. */
    private static final double TABLE_FRAME = 124;

    /** Of the screen, when both the map and the table could use more. */
    private static final double MAP_SHARE = 0.42;

    /** The table counts as still once it has not moved for this long. */
    private static final javafx.util.Duration SETTLING = javafx.util.Duration.millis(150);

    private final FleetViewModel fleet;
    private final TreeTableView<ObjectProperty<Row>> table = Ui.named("fleet", new TreeTableView<>(new TreeItem<>()));
    private final SearchBar search =
            new SearchBar("fleet-search", "Search by name, model, state or label", this::searchChanged);
    private final Node noEngine =
            Ui.emptyState("No engine yet", "Add an engine's address under Targets, in the menu at the top left.");
    private final Node noMatch = Ui.emptyState("No replica matches", "Try fewer words. Esc clears the search.");

    private final DisplaySettings display;
    private final FleetColumns columns;
    private final MapPane map;
    private final Map<Kpi, SplitChart> charts = new LinkedHashMap<>();
    private final Region chartRow;
    private final VBox root;
    /** Kept by name, so that what is folded stays so. */
    private final Map<String, TreeItem<ObjectProperty<Row>>> models = new HashMap<>();

    private boolean justOpened = true;

    public FleetScreen(FleetViewModel fleet, DisplaySettings display) {
        this.fleet = fleet;
        this.display = display;
        map = new MapPane(fleet::open);
        columns = new FleetColumns(table, fleet, display);
        table.setShowRoot(false);
        table.setAccessibleText("Replicas");
        table.setFixedCellSize(ROW_HEIGHT);
        table.setColumnResizePolicy(TreeTableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setSortPolicy(unused -> {
            // The table puts its selection back when it has sorted, and ours must come after that.
            Platform.runLater(this::arrange);
            return true;
        });
        table.skinProperty().addListener((unused, before, now) -> followScrolling());
        table.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER) {
                selected().flatMap(Row::scope).ifPresent(fleet::open);
            }
        });
        Label key = Ui.label(
                "Bars share one scale down each column.  ↑ and ↓ mark one that is far from its peers.  * marks a total that lacks some replicas.  A click on a number or a dash explains it.",
                "muted",
                "small");
        VBox rows = Ui.growing(Ui.styled(new VBox(6, search, Ui.growing(table), key), "card"));
        rows.setPrefHeight(0);
        rows.setMinHeight(0);
        FleetViewModel.CHARTED.forEach(kpi -> charts.put(kpi, new SplitChart(kpi, display.crosshair)));
        chartRow = Ui.columns(charts.size(), List.copyOf(charts.values()));
        root = new VBox(Ui.GAP, map, rows, chartRow);
        root.layoutBoundsProperty().addListener((unused, before, now) -> Platform.runLater(this::arrange));
        fleet.content.subscribe(this::arrange);
        root.sceneProperty().addListener((unused, before, now) -> justOpened = true);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        fleet.update(snapshot, justOpened);
        justOpened = false;
    }

    private void followScrolling() {
        PauseTransition settling = new PauseTransition(SETTLING);
        settling.setOnFinished(event -> fleet.scrolling(false));
        if (table.lookup(".virtual-flow") instanceof VirtualFlow<?> rows) {
            rows.positionProperty().addListener((unused, before, now) -> {
                fleet.scrolling(true);
                settling.playFromStart();
            });
        }
    }

    /** A match must not lie hidden in a folded model. */
    private void searchChanged() {
        if (!search.isEmpty()) {
            models.values().forEach(model -> model.setExpanded(true));
        }
        arrange();
    }

    private void arrange() {
        FleetViewModel.Content content = fleet.content.get();
        List<Group> groups = content.groups();
        columns.showLabels(content.labels());
        Optional<Row> selected = selected();
        Comparator<Row> order = chosenOrder();
        List<TreeItem<ObjectProperty<Row>>> shown = new ArrayList<>();
        for (Group group : groups.stream()
                .sorted(Comparator.comparing(Group::model, order))
                .toList()) {
            List<Row> rows = group.replicas().stream()
                    .filter(row -> search.matches(row::words))
                    .sorted(order)
                    .toList();
            if (!rows.isEmpty()) {
                TreeItem<ObjectProperty<Row>> model =
                        models.computeIfAbsent(group.model().name(), unused -> place(group.model()));
                model.getValue().set(group.model());
                fill(model.getChildren(), rows);
                shown.add(model);
            }
        }
        if (!table.getRoot().getChildren().equals(shown)) {
            table.getSelectionModel().clearSelection();
            table.getRoot().getChildren().setAll(shown);
        }
        models.keySet()
                .retainAll(groups.stream().map(group -> group.model().name()).toList());
        selected.ifPresent(this::selectAgain);

        int all = groups.stream().mapToInt(group -> group.replicas().size()).sum();
        int matching =
                shown.stream().mapToInt(model -> model.getChildren().size()).sum();
        search.show(
                true,
                search.isEmpty()
                        ? FleetRows.tally(groups)
                        : matching + " of "
                                + Census.of(groups.stream()
                                                .flatMap(group -> group.replicas().stream())
                                                .flatMap(row -> row.replica().stream())
                                                .toList())
                                        .words());
        table.setPlaceholder(all == 0 ? noEngine : noMatch);
        Set<String> found = shown.stream()
                .flatMap(model -> model.getChildren().stream())
                .map(item -> item.getValue().get().name())
                .collect(Collectors.toSet());
        Ui.present(map, all > 0);
        map.show(content.map(), found::contains, display.theme.get());
        share(all == 0 ? 0 : root.getHeight() - Ui.GAP - TABLE_FRAME - ROW_HEIGHT * (all + groups.size()));
    }

    /** @param left the height that the table leaves. The map takes it, or if there is enough the charts take a part. */
    private void share(double left) {
        double forCharts = left - Ui.GAP - map.heightFor(root.getWidth(), true);
        Ui.present(chartRow, forCharts >= LEAST_CHART_HEIGHT);
        chartRow.setPrefHeight(Math.floor(Math.max(0, forCharts)));
        if (chartRow.isVisible()) {
            map.setPrefHeight(left - Ui.GAP - forCharts);
            charts.forEach((kpi, chart) -> fleet.shown()
                    .ifPresent(snapshot ->
                            chart.show(snapshot, fleet.split(snapshot, kpi), display.theme.get(), display.times())));
        } else {
            map.setPrefHeight(Math.rint(
                    Math.max(left, Math.min(MAP_SHARE * root.getHeight(), map.heightFor(root.getWidth(), false)))));
        }
    }

    /** With no column chosen all are equal, and so stay worst first. */
    private Comparator<Row> chosenOrder() {
        Comparator<Row> order = Comparator.comparingInt(unused -> 0);
        for (TreeTableColumn<?, ?> column : table.getSortOrder()) {
            @SuppressWarnings("unchecked") // Every column's cells hold a whole row.
            Comparator<Row> own = (Comparator<Row>) column.getComparator();
            order = order.thenComparing(
                    column.getSortType() == TreeTableColumn.SortType.ASCENDING ? own : own.reversed());
        }
        return order;
    }

    private static void fill(ObservableList<TreeItem<ObjectProperty<Row>>> places, List<Row> rows) {
        if (places.size() > rows.size()) {
            places.remove(rows.size(), places.size());
        }
        for (int i = 0; i < places.size(); i++) {
            places.get(i).getValue().set(rows.get(i));
        }
        places.addAll(rows.stream().skip(places.size()).map(FleetScreen::place).toList());
    }

    private static TreeItem<ObjectProperty<Row>> place(Row row) {
        TreeItem<ObjectProperty<Row>> item = new TreeItem<>(new SimpleObjectProperty<>(row));
        item.setExpanded(true);
        return item;
    }

    private Optional<Row> selected() {
        return Optional.ofNullable(table.getSelectionModel().getSelectedItem())
                .map(TreeItem::getValue)
                .map(ObjectProperty::get);
    }

    /** The selection follows its replica, not its place. */
    private void selectAgain(Row before) {
        if (selected().filter(before::isSameAs).isEmpty()) {
            table.getSelectionModel().clearSelection();
            table.getRoot().getChildren().stream()
                    .flatMap(model -> Stream.concat(
                            Stream.of(model), model.isExpanded() ? model.getChildren().stream() : Stream.empty()))
                    .filter(item -> before.isSameAs(item.getValue().get()))
                    .findFirst()
                    .ifPresent(table.getSelectionModel()::select);
        }
    }
}
