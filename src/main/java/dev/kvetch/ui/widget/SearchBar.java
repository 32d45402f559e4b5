package dev.kvetch.ui.widget;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import javafx.geometry.Pos;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;

/** Narrows a long list to the entries that hold every word typed. It stays out of the way while the list is short. */
public final class SearchBar extends HBox {
    /** The style class of its field, by which a key finds it. */
    public static final String FIELD = "search";

    private final TextField field = Ui.styled(new TextField(), FIELD);
    private final Label tally = Ui.label("", "muted");
    private List<String> words = List.of();

    public SearchBar(String id, String prompt, Runnable onChange) {
        super(12);
        setId(id);
        setAlignment(Pos.CENTER_LEFT);
        field.setPromptText(prompt);
        field.setAccessibleText(prompt);
        field.setPrefWidth(340);
        field.textProperty().addListener((unused, before, typed) -> {
            words = List.of(typed.strip().toLowerCase(Locale.ROOT).split("\\s+", -1));
            onChange.run();
        });
        field.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                field.clear();
            }
        });
        getChildren().addAll(field, tally);
        Ui.present(this, false);
    }

    public void clear() {
        field.clear();
    }

    public boolean isEmpty() {
        return field.getText().isBlank();
    }

    public boolean matches(Supplier<String> text) {
        return isEmpty() || words.stream().allMatch(text.get().toLowerCase(Locale.ROOT)::contains);
    }

    /** It never hides while it narrows the list, since entries would then be missing with no sign of why. */
    public void show(boolean listIsLong, String count) {
        Ui.present(this, listIsLong || !isEmpty());
        tally.setText(count);
    }
}
