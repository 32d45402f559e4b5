package dev.kvetch.ui.shell;

import dev.kvetch.ui.widget.Ui;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;

/** Shows one dialog at a time, over the window's dimmed content. */
final class Sheets {
    private final StackPane scrim = Ui.styled(new StackPane(), "scrim");
    private final Node behind;

    Sheets(Node behind) {
        this.behind = behind;
        scrim.setVisible(false);
        scrim.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                close();
            }
        });
    }

    Node node() {
        return scrim;
    }

    boolean isOpen() {
        return scrim.isVisible();
    }

    void open(Region sheet) {
        scrim.getChildren().setAll(Ui.styled(sheet, "card", "sheet"));
        scrim.setVisible(true);
        behind.setDisable(true); // Keeps the keyboard inside the sheet.
        Node field = sheet.lookup(".text-input");
        (field == null ? sheet : field).requestFocus();
    }

    void close() {
        scrim.getChildren().clear();
        scrim.setVisible(false);
        behind.setDisable(false);
    }
}
