package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Health;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/** A card with one figure, which says what it means when clicked. */
public final class Figure extends VBox {
    private final Label value = Ui.label("–", "figure", "toned");
    private final Label caption = Ui.label("", "muted", "small");
    private final Label name;
    private String meaning = "";

    public Figure(String title) {
        super(1);
        setAccessibleText(title);
        value.textProperty().addListener((unused, before, now) -> setAccessibleText(title + " " + now));
        Ui.clickable(Ui.styled(this, "card", "tight"), () -> Explainer.show(this, title, meaning));
        name = Ui.label(title, "muted", "small");
        getChildren().addAll(name, value, caption);
        Ui.present(caption, false);
    }

    public Figure show(String figure, Health health, String newMeaning) {
        Ui.tone(value, health).setText(figure);
        value.setStyle(figure.length() > 11 ? "-fx-font-size: 13px; -fx-padding: 2.5 0;" : "");
        value.setGraphic(health.abnormal() ? Ui.glyph(health, 10) : null);
        meaning = newMeaning;
        return this;
    }

    public void caption(String text) {
        caption.setText(text);
        Ui.present(caption, true);
    }

    public void rename(String title) {
        name.setText(title);
    }
}
