package dev.kvetch.ui.state;

import dev.kvetch.model.text.Text;
import java.util.function.Consumer;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** What the console tells the user at the foot of the window, and what it asks before it acts. */
public final class Notices {
    public record Question(String title, String text, String verb, Runnable onYes) {}

    /** Empty when there is nothing to read. */
    public final StringProperty text = new SimpleStringProperty("");

    private Consumer<Question> asker = question -> {};

    public void show(String sentence) {
        text.set(sentence);
    }

    /** For a message that is a clause, as those of exceptions are. */
    void showFailure(String why) {
        show(Text.sentence(why));
    }

    public void confirm(String title, String question, String verb, Runnable onYes) {
        asker.accept(new Question(title, question, verb, onYes));
    }

    public void onQuestion(Consumer<Question> listener) {
        asker = listener;
    }
}
