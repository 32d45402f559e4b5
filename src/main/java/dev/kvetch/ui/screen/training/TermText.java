package dev.kvetch.ui.screen.training;

import static java.util.stream.Collectors.joining;

import dev.kvetch.training.lesson.Term;
import dev.kvetch.ui.widget.Explainer;
import dev.kvetch.ui.widget.Ui;
import java.util.HashSet;
import java.util.Set;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import javafx.scene.text.TextFlow;

/** A text in which each word of the trade opens its meaning. */
final class TermText extends TextFlow {
    private String shown = "";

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

    private static void explain(Node anchor, Term term) {
        Explainer.popUp(
                anchor,
                Ui.named(
                        "term",
                        new VBox(
                                6,
                                Ui.label(term.name(), "title"),
                                Ui.paragraph(term.meaning()),
                                Ui.label("The Glossary tab of Training has all the terms.", "muted", "small"))));
    }
}
