package dev.kvetch.ui.screen.gpus;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.theme.Theme;
import dev.kvetch.ui.widget.Sparkline;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javafx.application.Platform;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.input.KeyCode;
import org.jspecify.annotations.Nullable;

/** A row for each GPU. The items stay, and the GPUs move between them, so that no cell is built anew at a snapshot. */
final class GpuTable extends TableView<ObjectProperty<GpuTable.Row>> {
    static final double ROW_HEIGHT = 25;

    /** A cell that is narrower than this shows its figure alone. */
    private static final double LEAST_FOR_TREND = 100;

    record Row(GpuState state, GpuTrends trends, Theme theme) {}

    private boolean filling;

    GpuTable(Consumer<GpuState> onChoice, Consumer<String> openReplica, Runnable onSort) {
        Ui.named("gpus", Ui.styled(this, "compact"));
        setAccessibleText("GPUs");
        setFixedCellSize(ROW_HEIGHT);
        setColumnResizePolicy(CONSTRAINED_RESIZE_POLICY_ALL_COLUMNS);
        setPlaceholder(Ui.label("No GPU matches. Try fewer words; Esc clears the search.", "muted"));
        words("GPU", 130, GpuState.BY_PLACE, state -> state.gpu().name(), false);
        words("State", 104, GpuState.FAULTS_FIRST, GpuState::word, true);
        words("Serves", 100, Comparator.comparing(GpuTable::serves, Text.NAME_ORDER), GpuTable::serves, false);
        for (Kpi kpi : GpuTrends.KPIS) {
            // The first click puts the highest on top, and unknown ones last.
            column(
                            title(kpi),
                            kpi == Kpi.GPU_UTIL || kpi == Kpi.GPU_TEMPERATURE ? 110 : 78,
                            Comparator.comparingDouble(state -> -state.figure(kpi)),
                            () -> figure(kpi))
                    .getStyleClass()
                    .add("highest-first");
        }
        setSortPolicy(unused -> {
            Platform.runLater(onSort);
            return true;
        });
        getSelectionModel().selectedItemProperty().addListener((unused, before, now) -> {
            if (now != null && !filling) {
                onChoice.accept(now.get().state());
            }
        });
        Runnable open = () -> Optional.ofNullable(getSelectionModel().getSelectedItem())
                .flatMap(item -> item.get().state().gpu().replicas().stream().findFirst())
                .ifPresent(openReplica);
        setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER) {
                open.run();
            }
        });
    }

    static String title(Kpi kpi) {
        return switch (kpi) {
            case GPU_UTIL -> "Utilisation";
            case GPU_MEMORY_USED -> "Memory";
            default -> Text.capitalised(kpi.label().replace("GPU ", ""));
        };
    }

    /** With no column chosen, the faults come first. */
    Comparator<GpuState> order() {
        return getSortOrder().stream()
                .findFirst()
                .map(column -> {
                    @SuppressWarnings("unchecked") // Each column was given one.
                    Comparator<GpuState> own = (Comparator<GpuState>) column.getUserData();
                    return column.getSortType() == TableColumn.SortType.ASCENDING ? own : own.reversed();
                })
                .orElse(GpuState.FAULTS_FIRST);
    }

    void show(List<GpuState> states, String chosen, GpuTrends trends, Theme theme) {
        filling = true;
        if (getItems().size() > states.size()) {
            getItems().remove(states.size(), getItems().size());
        }
        for (int i = 0; i < getItems().size(); i++) {
            getItems().get(i).set(new Row(states.get(i), trends, theme));
        }
        getItems()
                .addAll(states.stream()
                        .skip(getItems().size())
                        .<ObjectProperty<Row>>map(state -> new SimpleObjectProperty<>(new Row(state, trends, theme)))
                        .toList());
        int place = states.stream().map(GpuState::id).toList().indexOf(chosen);
        if (place < 0) {
            getSelectionModel().clearSelection();
        } else if (place != getSelectionModel().getSelectedIndex()) {
            getSelectionModel().clearAndSelect(place);
        }
        filling = false;
    }

    private static String serves(GpuState state) {
        return state.gpu().replicas().isEmpty()
                ? "–"
                : String.join(", ", state.gpu().replicas());
    }

    private void words(
            String title, double width, Comparator<GpuState> order, Function<GpuState, String> text, boolean toned) {
        column(title, width, order, () -> {
            Label label = toned ? Ui.toned("", Health.FINE) : Ui.label("");
            // Names mostly differ at the end.
            label.setTextOverrun(toned ? OverrunStyle.ELLIPSIS : OverrunStyle.LEADING_ELLIPSIS);
            return new RowCell(label, row -> {
                label.setText(text.apply(row.state()));
                if (toned) {
                    Ui.tone(
                            Ui.tone(label, row.state().health()).getGraphic(),
                            row.state().health());
                }
            });
        });
    }

    private static RowCell figure(Kpi kpi) {
        Label label = Ui.label("", "toned");
        label.setAlignment(Pos.CENTER_RIGHT);
        label.setMinWidth(kpi == Kpi.GPU_UTIL || kpi == Kpi.GPU_TEMPERATURE ? 38 : 58);
        Sparkline trend = Ui.growing(new Sparkline());
        trend.setPrefSize(0, 16);
        trend.setMaxHeight(16);
        RowCell cell = new RowCell(Ui.row(6, label, trend), row -> {
            double figure = row.state().figure(kpi);
            Health health = row.state().health(kpi);
            Ui.tone(label, health)
                    .setText(Double.isNaN(figure) ? "–" : kpi.unit().format(figure));
            trend.show(row.trends().of(row.state().id(), kpi), health, row.theme());
        });
        trend.visibleProperty().bind(cell.widthProperty().greaterThanOrEqualTo(LEAST_FOR_TREND));
        return cell;
    }

    private TableColumn<ObjectProperty<Row>, Row> column(
            String title, double width, Comparator<GpuState> order, Supplier<RowCell> cells) {
        TableColumn<ObjectProperty<Row>, Row> column = new TableColumn<>(title);
        column.setPrefWidth(width);
        column.setReorderable(false);
        column.setUserData(order);
        column.setCellValueFactory(TableColumn.CellDataFeatures::getValue);
        column.setCellFactory(unused -> cells.get());
        getColumns().add(column);
        return column;
    }

    private static final class RowCell extends TableCell<ObjectProperty<Row>, Row> {
        private final Node content;
        private final Consumer<Row> fill;

        RowCell(Node content, Consumer<Row> fill) {
            this.content = content;
            this.fill = fill;
            setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        }

        @Override
        protected void updateItem(@Nullable Row row, boolean empty) {
            super.updateItem(row, empty);
            setGraphic(row == null ? null : content);
            if (row != null) {
                fill.accept(row);
            }
        }
    }
}
