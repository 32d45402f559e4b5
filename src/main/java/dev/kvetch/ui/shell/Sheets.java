package dev.kvetch.ui.shell;

import dev.kvetch.ui.state.Notices;
import dev.kvetch.ui.widget.Ui;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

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
                event.consume();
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

    void confirm(Notices.Question question) {
        Button cancel = Ui.button("Cancel", this::close);
        VBox sheet = new VBox(
                12,
                Ui.paragraph(question.title(), "title"),
                Ui.paragraph(question.text()),
                Ui.row(
                        8,
                        Ui.spacer(),
                        cancel,
                        Ui.named(
                                "confirm",
                                Ui.button(
                                        question.verb(),
                                        () -> {
                                            close();
                                            question.onYes().run();
                                        },
                                        "accent"))));
        sheet.setMaxSize(520, Region.USE_PREF_SIZE);
        open(sheet);
        cancel.requestFocus();
    }

    void close() {
        scrim.getChildren().clear();
        scrim.setVisible(false);
        behind.setDisable(false);
    }
}
