package dev.kvetch.ui.screen.training;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.training.lesson.Step;
import dev.kvetch.ui.state.Screen;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;

/** The first page: the one thing to do next, and all the lessons. */
final class StartPane implements Screen {
    private static final Pattern EXPLAINED = Pattern.compile("\\*([^*]+)\\*");
    private static final int MOST_WORDS = 6;

    private final TrainingViewModel training;
    private final List<String> mistakes = new ArrayList<>();
    private final List<Lesson> lessons;
    private final VBox page = new VBox(Ui.GAP);
    private final ScrollPane root = Ui.scrolling(page);
    private final ReadOnlyBooleanProperty large = Ui.enlarging(root);
    private Optional<Set<String>> shown = Optional.empty();

    StartPane(TrainingViewModel training) {
        this.training = training;
        lessons = Lesson.all(training.home, mistakes::add);
        root.setFitToHeight(true);
        page.setMinHeight(Region.USE_PREF_SIZE);
    }

    @Override
    public Node node() {
        return root;
    }

    @Override
    public void show(Snapshot snapshot) {
        Set<String> done = training.pupil.get().lessons();
        if (shown.equals(Optional.of(done))) {
            return;
        }
        shown = Optional.of(done);
        GridPane top = Ui.columns(2, List.of(next(done), more()));
        top.getColumnConstraints().get(0).setPercentWidth(60);
        top.getColumnConstraints().get(1).setPercentWidth(40);
        top.setMinHeight(Region.USE_PREF_SIZE);
        page.getChildren()
                .setAll(
                        top,
                        Ui.growing(Ui.columns(
                                5,
                                lessons.stream()
                                        .map(lesson -> card(lesson, done.contains(lesson.id())))
                                        .toList())));
        mistakes.forEach(mistake -> page.getChildren().add(Ui.tone(Ui.paragraph(mistake, "toned"), Health.CRITICAL)));
    }

    private Region next(Set<String> done) {
        Lesson next = lessons.stream()
                .filter(lesson -> !done.contains(lesson.id()))
                .findFirst()
                .orElse(null);
        long count =
                lessons.stream().filter(lesson -> done.contains(lesson.id())).count();
        String words = count == 0
                ? "Learn why an AI chat service gets slow, and how to find the cause. You need to know nothing yet, and each lesson takes about five minutes."
                : "You have finished " + count + " of " + lessons.size()
                        + " lessons. Your progress is kept on this computer.";
        String verb = count == 0 ? "Begin with lesson " : "Go on with lesson ";
        Button go = next == null
                ? Ui.button("Take a drill", () -> training.show(TrainingViewModel.Tab.DRILLS), "accent")
                : Ui.button(verb + lessons.indexOf(next), () -> training.lessons.start(next), "accent");
        return Ui.styled(
                new VBox(
                        8,
                        Ui.label(count == 0 ? "Start here" : "Welcome back", "hero"),
                        Ui.paragraph(words),
                        Ui.named("lesson-go", go)),
                "card",
                "roomy");
    }

    private Region more() {
        return Ui.styled(
                new VBox(
                        5,
                        Ui.heading("When you know the basics"),
                        Ui.link("Find a hidden fault in a drill", () -> training.show(TrainingViewModel.Tab.DRILLS)),
                        Ui.link(
                                "Break things yourself in the simulator",
                                () -> training.show(TrainingViewModel.Tab.SIMULATOR)),
                        Ui.named("start-tour", Ui.link("Take the five-minute tour of Kvetch", training::startTour))),
                "card",
                "roomy");
    }

    private Region card(Lesson lesson, boolean done) {
        int number = lessons.indexOf(lesson);
        Label summary = Ui.paragraph(lesson.summary(), "muted");
        VBox card = Ui.styled(
                new VBox(
                        2,
                        Ui.heading("Lesson " + number + (done ? " · done ✓" : "")),
                        Ui.paragraph(lesson.title(), "strong"),
                        summary,
                        outline(lesson)),
                "card");
        card.setAccessibleText("Lesson " + number + ": " + lesson.title());
        card.setMinHeight(Region.USE_PREF_SIZE);
        return Ui.named("lesson-" + number, Ui.clickable(card, () -> training.lessons.start(lesson)));
    }

    /** Only a large window has room for it. */
    private Node outline(Lesson lesson) {
        List<Step.Question> questions = lesson.steps().stream()
                .flatMap(step -> step.question().stream())
                .toList();
        String words = lesson.steps().stream()
                .flatMap(step -> EXPLAINED.matcher(step.text()).results())
                .map(word -> word.group(1))
                .distinct()
                .limit(MOST_WORDS)
                .collect(Collectors.joining(", "));
        VBox outline = Ui.growing(new VBox(6));
        outline.setPadding(new Insets(8, 0, 0, 0));
        questions.stream()
                .limit(1)
                .forEach(first -> outline.getChildren()
                        .add(Ui.paragraph("“" + first.text().strip() + "”", "small")));
        if (!words.isEmpty()) {
            outline.getChildren().add(Ui.paragraph("New words: " + words + ".", "muted", "small"));
        }
        outline.getChildren()
                .addAll(
                        Ui.spacer(),
                        Ui.label(
                                Text.count(lesson.steps().size(), "step")
                                        + (questions.isEmpty() ? "" : " · " + Text.count(questions.size(), "question")),
                                "muted",
                                "small"));
        outline.visibleProperty().bind(large);
        outline.managedProperty().bind(large);
        return outline;
    }
}
