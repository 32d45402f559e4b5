package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.screen.fleet.FleetRows.Row;
import dev.kvetch.ui.state.DisplaySettings;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Meter;
import dev.kvetch.ui.widget.Sparkline;
import dev.kvetch.ui.widget.Ui;
import java.util.function.Consumer;
import javafx.beans.property.ObjectProperty;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.control.Tooltip;
import javafx.scene.control.TreeTableCell;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** How the Fleet table draws a row. */
final class FleetCells {
    private FleetCells() {}

    abstract static class RowCell extends TreeTableCell<ObjectProperty<Row>, Row> {
        abstract @Nullable Node content(Row row);

        @Override
        protected void updateItem(@Nullable Row row, boolean empty) {
            super.updateItem(row, empty);
            setGraphic(empty || row == null ? null : content(row));
        }
    }

    static final class NameCell extends RowCell {

        private final Hyperlink name;
        private final Label engine = Ui.label("", "muted", "small");
        private final HBox replica;

        NameCell(Consumer<Scope> open) {
            name = Ui.link("", () -> getItem().scope().ifPresent(open));
            // Pods of one deployment differ only at the end.
            name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            // The name comes first when there is no room for both.
            engine.setMinWidth(0);
            engine.setPrefWidth(0);
            engine.setMaxWidth(Double.MAX_VALUE);
            replica = Ui.row(8, name, Ui.growing(engine));
        }

        @Override
        Node content(Row row) {
            name.setStyle(row.replica().isPresent() ? "" : "-fx-font-weight: bold;");
            name.setDisable(row.scope().isEmpty());
            name.setText(row.name());
            engine.setText(
                    row.replica().map(one -> one.withRole(one.engineName())).orElse(""));
            return replica;
        }
    }

    static final class StateCell extends RowCell {
        private final Region glyph = Ui.glyph(Health.FINE, 9);
        private final Label state = Ui.label("", "toned");
        private final Label note = Ui.label("", "muted", "small");
        private final VBox box = new VBox(-2, state, note);

        StateCell() {
            box.setAlignment(Pos.CENTER_LEFT);
            VBox.setMargin(note, new Insets(0, 0, 0, 16));
            note.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
        }

        @Override
        Node content(Row row) {
            state.setText(row.state());
            state.setGraphic(row.replica().isPresent() ? Ui.tone(glyph, row.health()) : null);
            state.setGraphicTextGap(7);
            Ui.tone(state, row.replica().isPresent() ? row.health() : Health.UNKNOWN);
            note.setText(row.note());
            Ui.present(note, !row.note().isEmpty());
            return box;
        }
    }

    static final class TrendCell extends RowCell {
        private final FleetViewModel fleet;
        private final DisplaySettings display;
        private final Sparkline line = new Sparkline();
        private final StackPane box = new StackPane(line);

        TrendCell(FleetViewModel fleet, DisplaySettings display) {
            this.fleet = fleet;
            this.display = display;
            line.setMaxHeight(20);
            Ui.clickable(box, () -> getItem().scope().ifPresent(fleet::openChart))
                    .setFocusTraversable(false);
        }

        @Override
        Node content(Row row) {
            line.show(
                    row.scope().map(fleet::trend).orElse(new double[0]),
                    row.cells().isEmpty() ? Health.FINE : row.cells().get(0).health(),
                    display.theme.get());
            return box;
        }
    }

    static final class LabelCell extends RowCell {
        private final String name;
        private final Label value = Ui.label("", "muted", "small");

        LabelCell(String name) {
            this.name = name;
            value.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        }

        static String of(Row row, String name) {
            return row.replica()
                    .flatMap(replica -> replica.placement().labelOrSetting(name))
                    .orElse("");
        }

        @Override
        Node content(Row row) {
            value.setText(of(row, name));
            return value;
        }
    }

    static final class HeadroomCell extends RowCell {
        private final Label figure = Ui.label("", "toned");

        HeadroomCell(Consumer<Row> open) {
            Ui.clickable(figure, () -> open.accept(getItem())).setFocusTraversable(false);
            figure.setTooltip(new Tooltip("How much more load fits inside the SLO. A click opens the what-if."));
        }

        @Override
        Node content(Row row) {
            figure.setText(row.headroom().text());
            figure.setStyle(row.headroom().health() == Health.UNKNOWN ? "-fx-font-size: 11px;" : "");
            return Ui.tone(figure, row.headroom().health());
        }
    }

    static final class NumberCell extends RowCell {
        /** About, and with a share of the cell's padding. */
        private static final double LETTER_WIDTH = 8;

        private final int index;
        private final Label figure = Ui.label("", "toned");
        private final Meter meter = new Meter();
        private final VBox box = new VBox(1, figure, meter);

        NumberCell(FleetRows.Column column, int index, FleetViewModel fleet) {
            this.index = index;
            box.setAlignment(Pos.CENTER_LEFT);
            Ui.clickable(
                    box,
                    () -> getItem()
                            .scope()
                            .flatMap(fleet::focus)
                            .ifPresent(focus -> Explainer.show(box, column.kpi(), focus)));
            box.setFocusTraversable(false);
        }

        @Override
        @Nullable
        Node content(Row row) {
            if (row.cells().isEmpty()) {
                return null;
            }
            FleetRows.Cell cell = row.cells().get(index);
            figure.setText(cell.text().get()
                    + switch (cell.outlier()) {
                        case 1 -> " ↑";
                        case -1 -> " ↓";
                        default -> "";
                    });
            boolean tight =
                    figure.getText().length() * LETTER_WIDTH > getTableColumn().getWidth();
            String weight = cell.outlier() != 0 || row.replica().isEmpty() ? "-fx-font-weight: bold;" : "";
            figure.setStyle(weight + (tight || cell.health() == Health.UNKNOWN ? "-fx-font-size: 10.5px;" : ""));
            Ui.tone(figure, cell.health());
            meter.show(cell.share(), cell.health());
            return box;
        }
    }
}
