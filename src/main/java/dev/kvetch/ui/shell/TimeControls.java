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

/** The range, the steps back and forth through history, and what the charts are set against. */
final class TimeControls extends HBox {
    private final TimeSelection lookback;
    private final Map<Duration, ToggleButton> ranges = new LinkedHashMap<>();
    private final MenuButton compare = Ui.named("compare", Ui.whole(new MenuButton("Compare")));
    private final Button later;
    private final Label other = Ui.whole(Ui.label("", "mode"));

    TimeControls(TimeSelection lookback) {
        super(4);
        this.lookback = lookback;
        setAlignment(Pos.CENTER_LEFT);
        SegmentedButton segments = Ui.whole(new SegmentedButton());
        for (Duration range : TimeSelection.RANGES) {
            ToggleButton button = Ui.whole(new ToggleButton(
                    range.toDays() > 1
                            ? range.toDays() + "d"
                            : Quantities.format(range).replace(" min", "m").replace(" h", "h")));
            button.setOnAction(event -> {
                lookback.range.set(range);
                refresh();
            });
            button.setStyle("-fx-padding: 4 7;");
            ranges.put(range, button);
            segments.getButtons().add(button);
        }
        TimeSelection.Comparison.USUAL.forEach(earlier -> compare.getItems()
                .add(Ui.item("With " + earlier.label(), () -> lookback.comparison.set(Optional.of(earlier)))));
        compare.getItems()
                .addAll(
                        Ui.item("Pin this range as “before”, then move to “after”", lookback::pin),
                        new SeparatorMenuItem(),
                        Ui.item("No comparison", () -> lookback.comparison.set(Optional.empty())));
        later = Ui.iconButton(Feather.CHEVRON_RIGHT, "Later (Alt+Right)", () -> lookback.pan(0.5));
        getChildren()
                .addAll(
                        Ui.named(
                                "earlier",
                                Ui.iconButton(
                                        Feather.CHEVRON_LEFT,
                                        "Earlier (Alt+Left). Drag across a chart to zoom in; with Shift, to pan",
                                        () -> lookback.pan(-0.5))),
                        segments,
                        other,
                        later,
                        compare);
        HBox.setMargin(compare, new Insets(0, 0, 0, 4));
        Ui.whole(this);
    }

    void refresh() {
        ranges.forEach((range, button) -> button.setSelected(range.equals(lookback.range.get())));
        other.setText(Unit.SECONDS.format((double) lookback.range.get().toSeconds()));
        Ui.present(other, !ranges.containsKey(lookback.range.get()));
        later.setDisable(lookback.end.get().isEmpty());
        compare.setText(
                lookback.comparison.get().map(other -> "╌ " + other.label()).orElse("Compare"));
    }
}
