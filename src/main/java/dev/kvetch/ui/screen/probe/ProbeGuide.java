package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.result.Pairing;
import dev.kvetch.ui.widget.Ui;
import java.util.function.Consumer;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** Stands in for a run until there is one: each kind of probe, by the question that it settles. */
final class ProbeGuide extends VBox {
    ProbeGuide(Consumer<Pairing> choose) {
        super(Ui.GAP);
        setId("probe-guide");
        setMinHeight(0);
        for (Pairing kind : Pairing.values()) {
            VBox words =
                    Ui.growing(new VBox(2, Ui.label(kind.question(), "title"), Ui.paragraph(sends(kind), "muted")));
            words.setAlignment(Pos.CENTER_LEFT);
            words.setPrefWidth(0);
            Button button = Ui.named("probe-choose-" + kind.id(), Ui.button(kind.label(), () -> choose.accept(kind)));
            button.setPrefWidth(180);
            HBox card = Ui.growing(Ui.styled(Ui.row(16, words, button), "card", "banner"));
            card.setPrefHeight(0);
            getChildren().add(card);
        }
    }

    private static String sends(Pairing kind) {
        int count = kind.usualCount();
        return switch (kind) {
            case NONE ->
                "One request, or many at once, with the wait for the first token and every gap judged by the SLO.";
            case GATEWAY -> count + " requests through the gateway, and " + count + " straight to a replica behind it.";
            case PEER -> count + " requests to the suspect, and " + count + " to a healthy peer.";
            case CACHE -> count + " new prompts of " + kind.usualPromptTokens() + " tokens, each sent twice.";
            case FREEZE ->
                count + " short streams alone, and then beside one prompt of " + kind.usualPromptTokens()
                        + " tokens. It can freeze your users' answers too.";
        };
    }
}
