package dev.kvetch.ui.screen.connect;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.text.Text;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.layout.VBox;

/** Asks for one line of text, such as a site's name or a password. */
public final class QuestionSheet extends VBox {
    /** @param onAnswer may throw a {@link ConfigException}, whose message is shown while the sheet stays open */
    public QuestionSheet(
            String title,
            String question,
            TextField field,
            String verb,
            Consumer<String> onAnswer,
            Runnable onCancel,
            Node... extras) {
        super(12);
        Label complaint = Ui.tone(Ui.paragraph("", "toned"), Health.CRITICAL);
        Button answer = Ui.named(
                "question-answer",
                Ui.button(
                        verb,
                        () -> {
                            try {
                                onAnswer.accept(field.getText().strip());
                            } catch (ConfigException wrong) {
                                complaint.setText(Text.capitalised(wrong.getMessage()) + ".");
                            }
                        },
                        "accent"));
        answer.setDefaultButton(true);
        answer.disableProperty().bind(field.textProperty().map(String::isBlank));
        getChildren()
                .addAll(
                        Ui.label(title, "title"),
                        Ui.paragraph(question, "muted"),
                        Ui.named("question-field", field),
                        ConnectSheet.roomFor(complaint),
                        Ui.row(8, Ui.spacer(), Ui.button("Cancel", onCancel), answer));
        getChildren().addAll(3, List.of(extras));
        setMaxSize(480, USE_PREF_SIZE);
    }
}
