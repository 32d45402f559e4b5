package dev.kvetch.ui.shell;

import dev.kvetch.model.text.Text;
import dev.kvetch.ui.state.StandingMessages;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** Shows the standing messages above the screen in view. */
final class MessageStrip extends VBox {
    private static final int MOST_SHOWN = 2;

    private final StandingMessages messages;
    private List<Object> shown = List.of();

    MessageStrip(StandingMessages messages) {
        super(4);
        this.messages = messages;
        setId("messages");
        setMinHeight(USE_PREF_SIZE);
    }

    /** @param wall whether nobody is there to dismiss one */
    void refresh(boolean wall) {
        List<StandingMessages.Message> all = messages.shown();
        Ui.present(this, !all.isEmpty());
        if (!shown.equals(List.of(all, wall))) {
            shown = List.of(all, wall);
            getChildren()
                    .setAll(all.stream()
                            .limit(MOST_SHOWN)
                            .map(message -> row(message, wall))
                            .toList());
            if (all.size() > MOST_SHOWN) {
                getChildren()
                        .add(Ui.label(
                                Text.count(all.size() - MOST_SHOWN, "more warning") + " behind these",
                                "muted",
                                "small"));
            }
        }
    }

    private Node row(StandingMessages.Message message, boolean wall) {
        Label text = Ui.growing(Ui.paragraph(message.text()));
        text.setMaxWidth(Double.MAX_VALUE);
        Button dismiss = Ui.keepWidth(Ui.button("Dismiss", () -> messages.dismiss(message), "slim"));
        Ui.present(dismiss, message.dismissible() && !wall);
        return Ui.tone(
                Ui.styled(Ui.row(10, Ui.glyph(message.health(), 11), text, dismiss), "card", "banner", "strip"),
                message.health());
    }
}
