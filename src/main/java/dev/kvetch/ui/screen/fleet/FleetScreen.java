package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.screen.fleet.FleetRows.Group;
import dev.kvetch.ui.screen.fleet.FleetRows.Row;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.SearchBar;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.VBox;

/**
 * The replicas as a table. Tree items stay fixed and rows move between them: to change an item's value, or
 * the order of the items, would make the table build all its cells anew, and stutter at every snapshot.
 */
public final class FleetScreen implements Screen {
    /** So many fit on the screen, and need no search. */
    private static final int FEW = 12;

    private final FleetViewModel fleet;
    private final TreeTableView<ObjectProperty<Row>> table = Ui.named("fleet", new TreeTableView<>(new TreeItem<>()));
    private final SearchBar search =
            new SearchBar("fleet-search", "Search by name, model, engine or state", this::searchChanged);
    private final Node noEngine =
            Ui.emptyState("No engine yet", "Add an engine's address under Targets, in the menu at the top left.");
    private final Node noMatch = Ui.emptyState("No replica matches", "Try fewer words. Esc clears the search.");

    private final VBox root;
    /** Kept by name, so that what is folded stays so. */
    private final Map<String, TreeItem<ObjectProperty<Row>>> models = new HashMap<>();

    private boolean justOpened = true;

    public FleetScreen(FleetViewModel fleet) {
        this.fleet = fleet;
        fleet.groups.subscribe(this::arrange);
        table.setShowRoot(false);
        table.setAccessibleText("Replicas");
        table.setFixedCellSize(42);
        table.setColumnResizePolicy(TreeTableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.getColumns()
                .add(column(
                        "Replica",
                        280,
                        Comparator.comparing(Row::name, Text.NAME_ORDER),
                        () -> new FleetCells.NameCell(fleet::open)));
        table.getColumns().add(column("State", 200, FleetRows.WORST_FIRST, FleetCells.StateCell::new));
        table.getColumns()
                .add(column(
                        "Headroom",
                        112,
                        Comparator.comparingDouble(row -> row.headroom().figure()),
                        () -> new FleetCells.HeadroomCell(fleet::openHeadroom)));
        for (FleetRows.Column column : FleetRows.COLUMNS) {
            int index = FleetRows.COLUMNS.indexOf(column);
            // The first click puts the highest on top, and unknown ones last.
            Comparator<Row> highestFirst = Comparator.comparingDouble(
                    row -> row.cells().isEmpty() ? 0 : -row.cells().get(index).figure());
            TreeTableColumn<ObjectProperty<Row>, Row> numbers =
                    column(column.title(), 108, highestFirst, () -> new FleetCells.NumberCell(column, index));
            numbers.getStyleClass().add("highest-first");
            table.getColumns().add(numbers);
        }
        table.setSortPolicy(unused -> {
            // The table puts its selection back when it has sorted, and ours must come after that.
            Platform.runLater(this::arrange);
            return true;
        });
        table.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER) {
                selected().flatMap(Row::replica).ifPresent(replica -> fleet.open(replica.name()));
            }
        });
        Label key = Ui.label(
                "Bars share one scale down each column.  ↑ and ↓ mark a replica at twice or half its peers' median.  A name opens its overview, and a number explains itself.",
                "muted",
                "small");
        root = Ui.styled(new VBox(6, search, Ui.growing(table), key), "card");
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

    /** A match must not lie hidden in a folded model. */
    private void searchChanged() {
        if (!search.isEmpty()) {
            models.values().forEach(model -> model.setExpanded(true));
        }
        arrange();
    }

    private void arrange() {
        List<Group> groups = fleet.groups.get();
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
                all > FEW, search.isEmpty() ? FleetRows.tally(groups) : matching + " of " + Text.count(all, "replica"));
        table.setPlaceholder(all == 0 ? noEngine : noMatch);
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

    private static TreeTableColumn<ObjectProperty<Row>, Row> column(
            String title, double width, Comparator<Row> order, Supplier<FleetCells.RowCell> cells) {
        TreeTableColumn<ObjectProperty<Row>, Row> column = new TreeTableColumn<>(title);
        column.setPrefWidth(width);
        column.setReorderable(false);
        column.setComparator(order);
        column.setCellValueFactory(features -> features.getValue().getValue());
        column.setCellFactory(unused -> cells.get());
        return column;
    }
}
