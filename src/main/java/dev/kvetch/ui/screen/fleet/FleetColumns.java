package dev.kvetch.ui.screen.fleet;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.screen.fleet.FleetRows.Row;
import dev.kvetch.ui.state.DisplaySettings;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;

/** The columns of the Fleet table. Those that matter least give way in a narrow window, until the user chooses in the table's menu. */
final class FleetColumns {
    private static final double NUMBER_WIDTH = 68;
    private static final double LABEL_WIDTH = 88;

    /** Of a heading, about, and with a share of its padding. */
    private static final double LETTER_WIDTH = 7.5;

    /** Left out first. */
    private static final List<Kpi> LESSER = List.of(Kpi.OUTPUT_TOKENS, Kpi.PREFIX_HIT_RATE, Kpi.GPU_UTIL, Kpi.RUNNING);

    private final TreeTableView<ObjectProperty<Row>> table;
    private final Map<Kpi, TreeTableColumn<ObjectProperty<Row>, Row>> numbers = new EnumMap<>(Kpi.class);
    private final Map<String, TreeTableColumn<ObjectProperty<Row>, Row>> labels = new LinkedHashMap<>();
    private final Set<TreeTableColumn<?, ?>> chosen = new HashSet<>();
    private boolean fitting;

    FleetColumns(TreeTableView<ObjectProperty<Row>> table, FleetViewModel fleet, DisplaySettings display) {
        this.table = table;
        add(
                "Replica",
                190,
                Comparator.comparing(Row::name, Text.NAME_ORDER),
                () -> new FleetCells.NameCell(fleet::open));
        add("State", 140, FleetRows.WORST_FIRST, FleetCells.StateCell::new);
        add("TTFT trend", 76, FleetRows.WORST_FIRST, () -> new FleetCells.TrendCell(fleet, display))
                .setSortable(false);
        for (FleetRows.Column column : FleetRows.COLUMNS) {
            int index = FleetRows.COLUMNS.indexOf(column);
            // The first click puts the highest on top, and unknown ones last.
            Comparator<Row> highestFirst = Comparator.comparingDouble(
                    row -> row.cells().isEmpty() ? 0 : -row.cells().get(index).figure());
            TreeTableColumn<ObjectProperty<Row>, Row> added = add(
                    column.title(),
                    width(column.kpi()),
                    highestFirst,
                    () -> new FleetCells.NumberCell(column, index, fleet));
            added.getStyleClass().add("highest-first");
            numbers.put(column.kpi(), added);
        }
        add(
                "Headroom",
                78,
                Comparator.comparingDouble(row -> row.headroom().figure()),
                () -> new FleetCells.HeadroomCell(fleet::openHeadroom));
        table.setTableMenuButtonVisible(true);
        table.widthProperty().addListener((unused, before, now) -> Platform.runLater(this::fit));
    }

    private static double width(Kpi kpi) {
        return switch (kpi) {
            case TTFT -> 86;
            case COST_PER_GOOD_REQUEST -> 104;
            default -> NUMBER_WIDTH;
        };
    }

    void showLabels(List<String> names) {
        if (!labels.keySet().equals(Set.copyOf(names))) {
            table.getColumns().removeAll(labels.values());
            labels.clear();
            names.forEach(name -> labels.put(
                    name,
                    add(
                            Text.capitalised(name),
                            Math.max(LABEL_WIDTH, LETTER_WIDTH * name.length()),
                            Comparator.comparing(row -> FleetCells.LabelCell.of(row, name), Text.NAME_ORDER),
                            () -> new FleetCells.LabelCell(name))));
            fit();
        }
    }

    /** The first label stays longer than the lesser figures, and the other labels go before them. */
    private void fit() {
        List<TreeTableColumn<ObjectProperty<Row>, Row>> optional = Stream.of(
                        labels.values().stream().limit(1),
                        IntStream.range(0, LESSER.size())
                                .mapToObj(i -> requireNonNull(numbers.get(LESSER.get(LESSER.size() - 1 - i)))),
                        labels.values().stream().skip(1))
                .flatMap(Function.identity())
                .filter(column -> !chosen.contains(column))
                .toList();
        double room = table.getWidth()
                - 16
                - table.getColumns().stream()
                        .filter(column -> column.isVisible() && !optional.contains(column))
                        .mapToDouble(TreeTableColumn::getPrefWidth)
                        .sum();
        fitting = true;
        for (TreeTableColumn<?, ?> column : optional) {
            room -= column.getPrefWidth();
            // The table would give one that comes back only what the others leave.
            column.setMinWidth(column.getPrefWidth());
            column.setMaxWidth(1.5 * column.getPrefWidth());
            column.setVisible(room >= 0 || table.getWidth() == 0);
        }
        fitting = false;
    }

    private TreeTableColumn<ObjectProperty<Row>, Row> add(
            String title, double width, Comparator<Row> order, Supplier<FleetCells.RowCell> cells) {
        TreeTableColumn<ObjectProperty<Row>, Row> column = new TreeTableColumn<>(title);
        column.setPrefWidth(width);
        column.setReorderable(false);
        column.setComparator(order);
        column.setCellValueFactory(features -> features.getValue().getValue());
        column.setCellFactory(unused -> cells.get());
        column.visibleProperty().addListener((unused, before, now) -> {
            if (!fitting) {
                chosen.add(column);
            }
        });
        table.getColumns().add(column);
        return column;
    }
}
