package dev.kvetch.ui.widget;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.control.ToggleButton;
import org.controlsfx.control.SegmentedButton;

/** A row of buttons of which exactly one is chosen. */
public final class Tabs<T> extends SegmentedButton {
    private final Map<T, ToggleButton> buttons = new LinkedHashMap<>();
    private final Consumer<T> onChoice;

    /** Each button's id is "tab-" and its option's name. */
    public Tabs(List<T> options, Function<T, String> title, Consumer<T> onChoice) {
        this.onChoice = onChoice;
        for (T option : options) {
            ToggleButton button = Ui.named("tab-" + Ui.id(option.toString()), new ToggleButton(title.apply(option)));
            button.setOnAction(event -> choose(option));
            buttons.put(option, Ui.keepWidth(button));
        }
        getButtons().setAll(buttons.values());
    }

    public void choose(T option) {
        requireNonNull(buttons.get(option)).setSelected(true);
        onChoice.accept(option);
    }

    public void offer(T option, boolean offered) {
        requireNonNull(buttons.get(option)).setDisable(!offered);
    }
}
