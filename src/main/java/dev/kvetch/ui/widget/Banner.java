package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** One sentence in the colour of its verdict, with a line of detail under it and any buttons beside it. */
public final class Banner extends HBox {
    private final Region glyph = Ui.glyph(Health.UNKNOWN, 17);
    private final Label headline;
    private final Label detail = Ui.paragraph("", "muted");

    /** @param id that of its headline */
    public Banner(String id, Node... buttons) {
        super(14);
        headline = Ui.named(id, Ui.paragraph("", "title"));
        VBox words = Ui.growing(new VBox(2, headline, detail));
        words.setAlignment(Pos.CENTER_LEFT);
        words.setMinWidth(0);
        getChildren().addAll(glyph, words);
        getChildren().addAll(buttons);
        setAlignment(Pos.CENTER_LEFT);
        setMinHeight(Region.USE_PREF_SIZE);
        Ui.styled(this, "card", "banner", "tall");
    }

    public void show(String sentence, String more, Health health) {
        headline.setText(sentence);
        detail.setText(more);
        Ui.present(detail, !more.isEmpty());
        Ui.tone(this, health);
        Ui.tone(glyph, health);
    }
}
