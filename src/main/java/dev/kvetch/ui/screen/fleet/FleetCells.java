package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.ui.screen.fleet.FleetRows.Row;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Meter;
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
        private final Label model = Ui.label("", "strong");
        private final Hyperlink name;
        private final Label engine = Ui.label("", "muted", "small");
        private final HBox replica;

        NameCell(Consumer<String> open) {
            name = Ui.link("", () -> open.accept(getItem().name()));
            // Pods of one deployment differ only at the end.
            name.setTextOverrun(OverrunStyle.CENTER_ELLIPSIS);
            replica = Ui.row(8, name, Ui.keepWidth(engine));
        }

        @Override
        Node content(Row row) {
            model.setText(row.name());
            name.setText(row.name());
            engine.setText(
                    row.replica().map(one -> one.withRole(one.engineName())).orElse(""));
            return row.replica().isPresent() ? replica : model;
        }
    }

    static final class StateCell extends RowCell {
        private final Region glyph = Ui.glyph(Health.FINE, 9);
        private final Label state = Ui.label("", "toned");
        private final Label note = Ui.label("", "muted", "small");
        private final VBox box = new VBox(state, note);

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
        private static final double LETTER_WIDTH = 9;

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
                                    replica.sources().of(column.kpi()))));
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
            String weight = cell.outlier() != 0 ? "-fx-font-weight: bold;" : "";
            figure.setStyle(weight + (tight || cell.health() == Health.UNKNOWN ? "-fx-font-size: 11px;" : ""));
            Ui.tone(figure, cell.health());
            meter.show(cell.share(), cell.health());
            return box;
        }
    }
}
