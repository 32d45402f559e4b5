package dev.kvetch.ui.shell;

import dev.kvetch.ui.widget.Ui;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.StringProperty;
import javafx.geometry.Insets;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;

/** A message at the foot of the window. It goes once there has been ample time to read it, unless the pointer is on it. */
final class NoticeBar {
    private static final double LEAST_SECONDS = 10;
    private static final double CHARACTERS_PER_SECOND = 6;

    private NoticeBar() {}

    static Node of(StringProperty notice) {
        Label text = Ui.named("notice", Ui.paragraph(""));
        text.textProperty().bind(notice);
        text.setMaxWidth(760);
        HBox bar = Ui.styled(Ui.row(14, text, Ui.button("Dismiss", () -> notice.set(""))), "card", "notice");
        bar.visibleProperty().bind(notice.isNotEmpty());
        bar.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        StackPane.setAlignment(bar, Pos.BOTTOM_CENTER);
        StackPane.setMargin(bar, new Insets(24));
        PauseTransition reading = new PauseTransition();
        reading.setOnFinished(event -> notice.set(""));
        Runnable restart = () -> {
            reading.stop();
            if (!notice.get().isEmpty() && !bar.isHover()) {
                reading.setDuration(javafx.util.Duration.seconds(
                        LEAST_SECONDS + notice.get().length() / CHARACTERS_PER_SECOND));
                reading.playFromStart();
            }
        };
        Stream.of(notice, bar.hoverProperty())
                .forEach(state -> state.addListener((unused, before, now) -> restart.run()));
        return bar;
    }
}
