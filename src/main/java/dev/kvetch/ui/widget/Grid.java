package dev.kvetch.ui.widget;

import java.util.List;
import javafx.geometry.HPos;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;

/** A small table of text that is as tall as its rows. The first row holds the titles. */
public final class Grid extends GridPane {
    private final int textColumns;
    private List<List<String>> shown = List.of();

    /** @param textColumns so many are aligned left, and the others right */
    public Grid(int textColumns) {
        super(10, 5);
        this.textColumns = textColumns;
    }

    public void show(List<List<String>> rows) {
        if (rows.equals(shown)) {
            return;
        }
        shown = rows;
        getChildren().clear();
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < rows.get(row).size(); column++) {
                Label cell = row == 0
                        ? Ui.label(rows.get(row).get(column), "muted", "small")
                        : Ui.label(rows.get(row).get(column));
                setHalignment(cell, column < textColumns ? HPos.LEFT : HPos.RIGHT);
                setHgrow(cell, Priority.ALWAYS);
                add(cell, column, row);
            }
        }
    }
}
