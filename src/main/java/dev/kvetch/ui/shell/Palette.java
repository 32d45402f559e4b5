package dev.kvetch.ui.shell;

import dev.kvetch.ui.shell.PaletteEntries.Entry;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Optional;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/** Finds any replica, KPI, incident or action by a few letters of its name. */
final class Palette extends VBox {
    private final TextField field = Ui.named("palette-field", new TextField());
    private final ListView<Entry> list = new ListView<>();
    private final Runnable close;

    Palette(List<Entry> all, Runnable close) {
        super(10);
        this.close = close;
        setId("palette");
        setMaxSize(620, 440);
        field.setPromptText("Type a replica, a model, a KPI, an incident or an action");
        field.setAccessibleText(field.getPromptText());
        field.textProperty().subscribe(typed -> {
            list.getItems().setAll(PaletteEntries.matching(all, typed));
            choose(0);
        });
        field.setOnAction(event -> run());
        field.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.getCode() == KeyCode.UP || event.getCode() == KeyCode.DOWN) {
                choose(list.getSelectionModel().getSelectedIndex() + (event.getCode() == KeyCode.UP ? -1 : 1));
                event.consume();
            }
        });
        list.setFocusTraversable(false);
        list.setFixedCellSize(32);
        list.setPlaceholder(Ui.label("Nothing has that name. Try fewer letters.", "muted"));
        list.setCellFactory(unused -> new EntryCell());
        getChildren()
                .addAll(
                        field,
                        Ui.growing(list),
                        Ui.label("↑ and ↓ choose, Enter opens, and Esc closes.", "small", "muted"));
    }

    private void choose(int index) {
        int within = Math.max(0, Math.min(list.getItems().size() - 1, index));
        list.getSelectionModel().select(within);
        list.scrollTo(Math.max(0, within - 4));
    }

    private void run() {
        Optional.ofNullable(list.getSelectionModel().getSelectedItem()).ifPresent(entry -> {
            close.run();
            entry.action().run();
        });
    }

    private final class EntryCell extends ListCell<Entry> {
        EntryCell() {
            setPrefWidth(0);
            setOnMouseClicked(event -> {
                if (!isEmpty()) {
                    run();
                }
            });
        }

        @Override
        protected void updateItem(@Nullable Entry entry, boolean empty) {
            super.updateItem(entry, empty);
            setGraphic(
                    empty || entry == null
                            ? null
                            : Ui.row(
                                    12,
                                    Ui.label(entry.name()),
                                    Ui.spacer(),
                                    Ui.label(entry.about(), "small", "muted")));
        }
    }
}
