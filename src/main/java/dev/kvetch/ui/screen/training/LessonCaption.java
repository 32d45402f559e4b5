package dev.kvetch.ui.screen.training;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.training.lesson.Quote;
import dev.kvetch.training.lesson.Step;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBoxBase;
import javafx.scene.control.Label;
import javafx.scene.control.Slider;
import javafx.scene.control.TextInputControl;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/** A lesson's words or its question, with the buttons and the keys that turn its pages. */
final class LessonCaption extends HBox {
    /** The screen above must not jump from step to step. */
    private static final double HEIGHT = 104;

    private final LessonViewModel lessons;
    private final Label title = Ui.named("lesson-title", Ui.label("", "heading"));
    private final TermText text = Ui.named("lesson-text", new TermText());
    private final FlowPane choices = Ui.named("lesson-choices", new FlowPane(8, 4));
    private final Button back;
    private final Button next;
    private Optional<Step.Question> asked = Optional.empty();
    private Optional<Node> pointedAt = Optional.empty();

    LessonCaption(LessonViewModel lessons) {
        super(12);
        this.lessons = lessons;
        back = Ui.named("lesson-back", Ui.button("Back", lessons::back));
        next = Ui.named("lesson-next", Ui.button("", lessons::next, "accent"));
        back.setTooltip(new Tooltip("Page Up, or ←"));
        next.setTooltip(new Tooltip("Page Down, or →"));
        VBox words = Ui.growing(new VBox(3, title, text, choices));
        words.setMinWidth(0);
        words.setPrefWidth(0);
        text.setPrefWidth(USE_COMPUTED_SIZE);
        VBox buttons = new VBox(6, next, back);
        buttons.setAlignment(Pos.CENTER);
        for (Button button : List.of(next, back)) {
            button.setMinWidth(138);
        }
        widthProperty().subscribe(this::fit);
        getChildren().addAll(words, buttons);
    }

    /** A presenter's remote sends Page Down and Page Up, or the arrows. Fields, lists and sliders keep their arrows. */
    void key(KeyEvent event) {
        if (lessons.learning().isEmpty() || event.isShortcutDown() || event.isAltDown()) {
            return;
        }
        Node focused = getScene().getFocusOwner();
        boolean editing =
                focused instanceof TextInputControl || focused instanceof Slider || focused instanceof ComboBoxBase;
        KeyCode code = event.getCode();
        if (code == KeyCode.PAGE_DOWN || (code == KeyCode.RIGHT && !editing)) {
            lessons.next();
        } else if (code == KeyCode.PAGE_UP || (code == KeyCode.LEFT && !editing)) {
            lessons.back();
        } else if (asked.isPresent() && !editing && code.getName().matches("(Numpad )?[1-4]")) {
            lessons.predict(code.getName().charAt(code.getName().length() - 1) - '1');
        } else {
            return;
        }
        event.consume();
    }

    void refresh() {
        Activity.Learning now = lessons.learning().orElse(null);
        Ui.present(this, now != null);
        pointAt(now == null ? "" : now.current().picture().pointAt());
        if (now == null) {
            return;
        }
        String place = now.asking()
                ? "What do you expect?"
                : (now.step() + 1) + " of " + now.lesson().steps().size();
        title.setText((now.lesson().title() + " · " + place + " · simulated").toUpperCase(Locale.ROOT));
        text.show(now.question()
                .map(Step.Question::text)
                .or(() -> lessons.words(now).map(words -> lessons.outcome(now) + words))
                .orElse(waiting(now.current())));
        if (!now.question().equals(asked)) {
            asked = now.question();
            choices.getChildren()
                    .setAll(asked.stream()
                            .flatMap(question -> IntStream.range(
                                            0, question.choices().size())
                                    .mapToObj(i -> Ui.named(
                                            "choice-" + (i + 1),
                                            Ui.button(
                                                    (i + 1) + "   "
                                                            + question.choices().get(i),
                                                    () -> lessons.predict(i),
                                                    "choice"))))
                            .toList());
        }
        Ui.present(choices, asked.isPresent());
        back.setDisable(!lessons.canTurn() || (now.step() == 0 && !now.asking()));
        next.setDisable(!lessons.canTurn());
        next.setText(nextWord(now));
        fit();
    }

    private void fit() {
        setMinHeight(Math.max(HEIGHT, getWidth() > 0 ? computePrefHeight(getWidth()) : 0));
    }

    private static String waiting(Step step) {
        return (step.meanwhile()
                        + (step.change().skip() > 0
                                ? " Running "
                                        + Unit.SECONDS.format(step.change().skip()) + " ahead…"
                                : " …"))
                .strip();
    }

    private String nextWord(Activity.Learning now) {
        if (now.asking()) {
            return "Just show me";
        }
        boolean advises = now.current().quotes().contains(Quote.Sentence.ADVICE)
                && now.next().flatMap(step -> step.change().remedy()).isPresent();
        if (advises && !lessons.looksBack()) {
            return "Apply the advice";
        }
        return now.next().isPresent() ? "Next" : "Finish";
    }

    private void pointAt(String id) {
        Optional<Node> wanted = id.isEmpty() || getScene() == null
                ? Optional.empty()
                : Optional.ofNullable(getScene().lookup("#" + id));
        if (!wanted.equals(pointedAt)) {
            pointedAt.ifPresent(node -> node.getStyleClass().remove("pointed-at"));
            wanted.ifPresent(node -> node.getStyleClass().add("pointed-at"));
            pointedAt = wanted;
        }
    }
}
