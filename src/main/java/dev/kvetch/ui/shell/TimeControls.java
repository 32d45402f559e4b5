package dev.kvetch.ui.shell;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.ui.state.TimeSelection;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import org.controlsfx.control.SegmentedButton;
import org.kordamp.ikonli.feather.Feather;

/** The range, the steps back and forth through history, and what the charts are compared with. */
final class TimeControls extends HBox {
    private final TimeSelection time;
    private final Map<Duration, ToggleButton> ranges = new LinkedHashMap<>();
    private final MenuButton compare = Ui.named("compare", Ui.keepWidth(new MenuButton("Compare")));
    private final Button later;
    private final Label other = Ui.keepWidth(Ui.label("", "mode"));

    TimeControls(TimeSelection time, Runnable typeRange) {
        super(4);
        this.time = time;
        setAlignment(Pos.CENTER_LEFT);
        SegmentedButton segments = Ui.keepWidth(new SegmentedButton());
        for (Duration range : TimeSelection.RANGES) {
            ToggleButton button = Ui.keepWidth(new ToggleButton(
                    range.toDays() > 1
                            ? range.toDays() + "d"
                            : Quantities.format(range).replace(" min", "m").replace(" h", "h")));
            button.setOnAction(event -> {
                time.range.set(range);
                refresh();
            });
            button.setStyle("-fx-padding: 4 7;");
            ranges.put(range, button);
            segments.getButtons().add(button);
        }
        TimeSelection.Comparison.USUAL.forEach(earlier -> compare.getItems()
                .add(Ui.item("With " + earlier.label(), () -> time.comparison.set(Optional.of(earlier)))));
        compare.getItems()
                .addAll(
                        Ui.item("Pin this range as “before”, then move to “after”", time::pin),
                        new SeparatorMenuItem(),
                        Ui.item("No comparison", () -> time.comparison.set(Optional.empty())));
        later = Ui.iconButton(Feather.CHEVRON_RIGHT, "Later (Alt+Right)", () -> time.pan(0.5));
        getChildren()
                .addAll(
                        Ui.named(
                                "earlier",
                                Ui.iconButton(
                                        Feather.CHEVRON_LEFT,
                                        "Earlier (Alt+Left). Drag across a chart to zoom in; with Shift, to pan",
                                        () -> time.pan(-0.5))),
                        segments,
                        other,
                        later,
                        Ui.named(
                                "type-range", Ui.iconButton(Feather.CALENDAR, "Type a time range (Ctrl+G)", typeRange)),
                        compare);
        HBox.setMargin(compare, new Insets(0, 0, 0, 4));
        Ui.keepWidth(this);
    }

    void refresh() {
        ranges.forEach((range, button) -> button.setSelected(range.equals(time.range.get())));
        other.setText(Unit.SECONDS.format((double) time.range.get().toSeconds()));
        Ui.present(other, !ranges.containsKey(time.range.get()));
        later.setDisable(time.end.get().isEmpty());
        compare.setText(time.comparison.get().map(other -> "╌ " + other.label()).orElse("Compare"));
    }
}
