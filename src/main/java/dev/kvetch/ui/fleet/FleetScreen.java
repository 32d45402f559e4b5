package dev.kvetch.ui.fleet;

import dev.kvetch.model.Health;
import dev.kvetch.model.Replica;
import dev.kvetch.model.Snapshot;
import dev.kvetch.ui.fleet.FleetRows.Row;
import dev.kvetch.ui.session.Screen;
import dev.kvetch.ui.session.Session;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Meter;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableCell;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

public final class FleetScreen implements Screen {
    private final Session session;
    private final TreeTableView<Row> table = Ui.named("fleet", new TreeTableView<>(new TreeItem<>()));
    private final VBox root;

    /** Items are kept from snapshot to snapshot, so that the selection and what is folded stay as they are. */
    private final Map<String, TreeItem<Row>> items = new HashMap<>();

    public FleetScreen(Session session) {
        this.session = session;
        table.setShowRoot(false);
        table.setAccessibleText("Replicas");
        table.setFixedCellSize(42);
        table.setColumnResizePolicy(TreeTableView.CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        table.setPlaceholder(
                Ui.emptyState("No engine yet", "Add an engine's address under Targets, in the menu at the top left."));
        table.getColumns().add(column("Replica", 230, Comparator.comparing(Row::name), NameCell::new));
        table.getColumns().add(column("State", 230, FleetRows.WORST_FIRST, StateCell::new));
        for (FleetRows.Column column : FleetRows.COLUMNS) {
            int index = FleetRows.COLUMNS.indexOf(column);
            // The first click puts the highest on top, and unknown ones last.
            Comparator<Row> highestFirst = Comparator.comparingDouble(
                    row -> row.cells().isEmpty() ? 0 : -row.cells().get(index).figure());
            table.getColumns().add(column(column.title(), 108, highestFirst, () -> new NumberCell(column, index)));
        }
        table.setOnKeyPressed(event -> {
            TreeItem<Row> selected = table.getSelectionModel().getSelectedItem();
            if (event.getCode() == KeyCode.ENTER && selected != null) {
                selected.getValue().replica().ifPresent(replica -> session.focusOn(replica.name()));
            }
        });
        Label key = Ui.label(
                "Bars share one scale down each column.  ↑ and ↓ mark a replica at twice or half its model's median.  A name opens its overview, and a number explains itself.",
                "muted",
                "small");
        root = Ui.styled(new VBox(6, Ui.growing(table), key), "card");
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        Set<String> seen = new HashSet<>();
        List<TreeItem<Row>> models = new ArrayList<>();
        for (FleetRows.Group group : FleetRows.of(snapshot, session.blind.get())) {
            TreeItem<Row> model = item("model " + group.model().name(), group.model(), seen);
            arrange(
                    model,
                    group.replicas().stream()
                            .map(row -> item("replica " + row.name(), row, seen))
                            .toList());
            models.add(model);
        }
        arrange(table.getRoot(), models);
        items.keySet().retainAll(seen);
    }

    private TreeItem<Row> item(String key, Row row, Set<String> seen) {
        seen.add(key);
        TreeItem<Row> item = items.computeIfAbsent(key, unused -> {
            TreeItem<Row> created = new TreeItem<>();
            created.setExpanded(true);
            return created;
        });
        item.setValue(row);
        return item;
    }

    private void arrange(TreeItem<Row> parent, List<TreeItem<Row>> worstFirst) {
        List<TreeItem<Row>> order = table.getComparator() == null
                ? worstFirst
                : worstFirst.stream().sorted(table.getComparator()).toList();
        if (!parent.getChildren().equals(order)) {
            TreeItem<Row> selected = table.getSelectionModel().getSelectedItem();
            table.getSelectionModel().clearSelection();
            parent.getChildren().setAll(order);
            if (selected != null) {
                table.getSelectionModel().select(selected);
            }
        }
    }

    private static TreeTableColumn<Row, Row> column(
            String title, double width, Comparator<Row> order, Supplier<RowCell> cells) {
        TreeTableColumn<Row, Row> column = new TreeTableColumn<>(title);
        column.setPrefWidth(width);
        column.setReorderable(false);
        column.setComparator(order);
        column.setCellValueFactory(features -> features.getValue().valueProperty());
        column.setCellFactory(unused -> cells.get());
        return column;
    }

    private abstract static class RowCell extends TreeTableCell<Row, Row> {
        abstract @Nullable Node content(Row row);

        @Override
        protected void updateItem(@Nullable Row row, boolean empty) {
            super.updateItem(row, empty);
            setGraphic(empty || row == null ? null : content(row));
        }
    }

    private final class NameCell extends RowCell {
        private final Label model = Ui.label("", "strong");
        private final Hyperlink name =
                Ui.link("", () -> session.focusOn(getItem().name()));
        private final Label engine = Ui.label("", "muted", "small");
        private final HBox replica = Ui.row(8, name, engine);

        @Override
        Node content(Row row) {
            model.setText(row.name());
            name.setText(row.name());
            engine.setText(row.replica().map(Replica::engineName).orElse(""));
            return row.replica().isPresent() ? replica : model;
        }
    }

    private static final class StateCell extends RowCell {
        private final Region glyph = Ui.glyph(Health.FINE, 9);
        private final Label state = Ui.label("", "toned");

        @Override
        Node content(Row row) {
            state.setText(row.state());
            state.setGraphic(row.replica().isPresent() ? Ui.tone(glyph, row.health()) : null);
            state.setGraphicTextGap(7);
            return Ui.tone(state, row.replica().isPresent() ? row.health() : Health.UNKNOWN);
        }
    }

    private static final class NumberCell extends RowCell {
        private final int index;
        private final Label figure = Ui.label("", "toned");
        private final Meter meter = new Meter();
        private final VBox box = new VBox(3, figure, meter);

        NumberCell(FleetRows.Column column, int index) {
            this.index = index;
            box.setAlignment(Pos.CENTER_LEFT);
            Ui.clickable(
                    box,
                    () -> getItem()
                            .replica()
                            .ifPresent(replica -> Explainer.show(
                                    box,
                                    column.kpi(),
                                    replica.name(),
                                    replica.readings(),
                                    replica.provenance().apply(column.kpi()))));
            box.setFocusTraversable(false);
        }

        @Override
        @Nullable
        Node content(Row row) {
            if (row.cells().isEmpty()) {
                return null;
            }
            FleetRows.Cell cell = row.cells().get(index);
            figure.setText(cell.text().get() + (cell.outlier() > 0 ? " ↑" : cell.outlier() < 0 ? " ↓" : ""));
            figure.setStyle(
                    cell.outlier() != 0
                            ? "-fx-font-weight: bold;"
                            : cell.health() == Health.UNKNOWN ? "-fx-font-size: 11px;" : "");
            Ui.tone(figure, cell.health());
            meter.show(cell.share(), cell.health());
            return box;
        }
    }
}
