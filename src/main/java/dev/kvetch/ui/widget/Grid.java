package dev.kvetch.ui.widget;

import java.util.List;
import javafx.geometry.HPos;
import javafx.scene.Node;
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

    /** Makes a cell under the titles. Its rows are counted from 0. */
    public interface Cells {
        Node of(int row, int column, String text);
    }

    public void show(List<List<String>> rows) {
        if (!rows.equals(shown)) {
            show(rows, (row, column, text) -> Ui.label(text));
        }
    }

    public void show(List<List<String>> rows, Cells cells) {
        shown = rows;
        getChildren().clear();
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < rows.get(row).size(); column++) {
                String text = rows.get(row).get(column);
                Node cell = row == 0 ? Ui.label(text, "muted", "small") : cells.of(row - 1, column, text);
                setHalignment(cell, column < textColumns ? HPos.LEFT : HPos.RIGHT);
                setHgrow(cell, Priority.ALWAYS);
                add(cell, column, row);
            }
        }
    }
}
