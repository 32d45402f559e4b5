package dev.kvetch.ui.screen.training;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.training.Lesson;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.layout.VBox;

/** The lessons, as cards. */
final class LessonsPane implements Screen {
    private final TrainingViewModel training;
    private final Map<String, Button> buttons = new HashMap<>();
    private final Node root;

    LessonsPane(TrainingViewModel training) {
        this.training = training;
        List<String> mistakes = new ArrayList<>();
        List<Lesson> lessons = Lesson.all(training.home, mistakes::add);
        List<VBox> cards = new ArrayList<>();
        for (Lesson lesson : lessons) {
            Button start = Ui.named("lesson-" + (cards.size() + 1), Ui.button("", () -> training.startLesson(lesson)));
            buttons.put(lesson.id(), start);
            cards.add(Ui.styled(
                    new VBox(
                            6,
                            Ui.heading("Lesson " + (cards.size() + 1) + " · "
                                    + Text.count(lesson.steps().size(), "step")),
                            Ui.paragraph(lesson.title(), "title"),
                            Ui.paragraph(lesson.summary(), "muted"),
                            Ui.spacer(),
                            start),
                    "card",
                    "roomy"));
        }
        VBox page = new VBox(Ui.GAP, Ui.columns(3, cards));
        mistakes.forEach(mistake -> page.getChildren().add(Ui.tone(Ui.paragraph(mistake, "toned"), Health.CRITICAL)));
        root = Ui.scrolling(page);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        buttons.forEach(
                (id, button) -> button.setText(training.lessonsDone.contains(id) ? "Done · take it again" : "Start"));
    }
}
