package dev.kvetch.ui.screen.training;

import static java.util.stream.Collectors.joining;

import dev.kvetch.training.lesson.Term;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Ui;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import javafx.scene.text.TextFlow;
import javafx.stage.Window;

/** A text in which each word of the trade opens its meaning. */
final class TermText extends TextFlow {
    private String shown = "";
    private Optional<Window> meaning = Optional.empty();

    TermText() {
        getStyleClass().add("term-text");
        setMinWidth(0);
        setPrefWidth(0);
    }

    void show(String text) {
        if (text.equals(shown)) {
            return;
        }
        shown = text;
        meaning.ifPresent(Window::hide);
        getChildren().clear();
        Set<Term> linked = new HashSet<>();
        for (Term.Piece piece : Term.split(text)) {
            javafx.scene.text.Text words =
                    Ui.styled(new javafx.scene.text.Text(piece.text()), piece.explained() ? "explained" : "plain");
            piece.term()
                    .filter(linked::add)
                    .ifPresent(term -> Ui.styled(Ui.clickable(words, () -> explain(words, term)), "term"));
            getChildren().add(words);
        }
        setAccessibleText(Term.split(text).stream().map(Term.Piece::text).collect(joining()));
    }

    /** Above the text, so that it hides neither the sentence nor the buttons. */
    private void explain(Node anchor, Term term) {
        Window popUp = Explainer.popUp(
                anchor, Ui.named("term", new VBox(6, Ui.label(term.name(), "title"), Ui.paragraph(term.meaning()))));
        popUp.setY(localToScreen(0, -30).getY() - popUp.getHeight());
        meaning = Optional.of(popUp);
    }
}
