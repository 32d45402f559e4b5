package dev.kvetch.ui.screen.training;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.training.Lesson;
import dev.kvetch.training.SimulatedSource;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.collections.FXCollections;
import javafx.geometry.Orientation;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Separator;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Under every screen while training: the lesson's words or the drill's task, and the simulator's clock. */
public final class TrainingBar extends HBox {
    private static final List<Double> SPEEDS = List.of(0.1, 0.25, 1.0, 4.0, 10.0);

    private final TrainingViewModel training;

    private final Label title = Ui.named("coach-title", Ui.label("", "heading"));
    private final Label text = Ui.named("coach-text", Ui.paragraph(""));
    private final Button back;
    private final Button next;
    private final Button answer;
    private final Button pause = Ui.named("sim-pause", Ui.button("Pause", this::togglePause));
    private final ComboBox<Double> speed =
            Ui.named("sim-speed", Ui.keepWidth(new ComboBox<>(FXCollections.observableArrayList(SPEEDS))));
    private Optional<Node> pointedAt = Optional.empty();

    public TrainingBar(TrainingViewModel training, Runnable leave) {
        super(7);
        this.training = training;

        getStyleClass().addAll("card", "coach");
        setAlignment(Pos.CENTER_LEFT);
        back = Ui.named("lesson-back", Ui.button("Back", () -> training.turn(-1)));
        next = Ui.named("lesson-next", Ui.button("Next", () -> training.turn(1), "accent"));
        answer = Ui.named("drill-answer", Ui.button("", () -> training.show(TrainingViewModel.Tab.DRILLS), "accent"));
        pause.setMinWidth(78);
        speed.setConverter(Ui.naming(times -> Unit.COUNT.format(times) + "×"));
        speed.setAccessibleText("The simulator's speed");
        speed.setOnAction(event -> pace().filter(pace -> pace.speed() != speed.getValue())
                .ifPresent(pace -> pace.run(speed.getValue(), 0)));
        VBox words = Ui.growing(new VBox(2, title, text));
        words.setAlignment(Pos.CENTER_LEFT);
        words.setPrefWidth(0);
        words.setMinWidth(0);
        setMinHeight(USE_PREF_SIZE);
        getChildren()
                .addAll(
                        words,
                        back,
                        next,
                        answer,
                        new Separator(Orientation.VERTICAL),
                        pause,
                        speed,
                        Ui.named(
                                "sim-reset",
                                Ui.iconButton(Feather.ROTATE_CCW, "Reset: start this again", training::reset)),
                        Ui.named("training-leave", Ui.iconButton(Feather.LOG_OUT, "Leave training", leave)));
        training.activity.addListener((unused, before, now) -> {
            refresh();
            // Metrics is there by now, since the page was turned first.
            if (now instanceof TrainingViewModel.Learning learning
                    && getScene()
                                    .lookup(
                                            learning.current().screen() == Lesson.Screen.GPU_METRICS
                                                    ? "#tab-gpu"
                                                    : "#tab-latency")
                            instanceof ToggleButton tab) {
                tab.fire();
                refresh();
            }
        });
        refresh();
    }

    public void togglePause() {
        training.togglePause();
    }

    /** Call it once the screen in view has been brought up to date. */
    public void refresh() {
        TrainingViewModel.Activity activity = training.activity.get();
        Ui.present(this, !(activity instanceof TrainingViewModel.Idle));
        Stream.of(back, next).forEach(button -> Ui.present(button, activity instanceof TrainingViewModel.Learning));
        Ui.present(
                answer,
                activity instanceof TrainingViewModel.Drilling && !training.isShowing(TrainingViewModel.Tab.DRILLS));
        Stream.of(pause, speed).forEach(control -> Ui.present(control, pace().isPresent()));
        pace().ifPresent(pace -> {
            pause.setText(pace.paused() ? "Resume" : "Pause");
            speed.setValue(pace.speed());
        });
        // The words change with their figures, and the screen above must not jump with them.
        double lessonHeight = getWidth() < 1250 ? 58 : 39;
        text.setMinHeight(activity instanceof TrainingViewModel.Learning ? lessonHeight : USE_PREF_SIZE);
        text.setAlignment(Pos.TOP_LEFT);
        text.setStyle(activity instanceof TrainingViewModel.Learning ? "-fx-font-size: 14px;" : "");
        if (activity instanceof TrainingViewModel.Learning learning) {
            int steps = learning.lesson().steps().size();
            say(
                    learning.lesson().title() + " · " + (learning.step() + 1) + " of " + steps,
                    training.figures().map(learning.current()::say).orElse(""));
            back.setDisable(learning.step() == 0);
            next.setText(learning.step() + 1 < steps ? "Next" : "Finish");
        } else if (activity instanceof TrainingViewModel.Drilling drilling) {
            answer.setText(drilling.score().isPresent() ? "See the score" : "Answer");
            String afterwards = pace().isPresent() ? ", and the fleet runs on with your remedy." : ".";
            say(
                    drilling.drill().name(),
                    drilling.score()
                            .map(score -> score.total() + " of 100. The verdict is shown again" + afterwards)
                            .orElse(
                                    pace().isPresent()
                                            ? "A colleague thinks that something is wrong. Look, probe, and then name the cause and the remedy."
                                            : "Find what went wrong in this recording, and then name the cause and the remedy."));
        } else if (activity instanceof TrainingViewModel.Playing playing) {
            say(
                    "Simulator · " + playing.setup().scenario().id(),
                    playing.setup().scenario().description());
        }
        pointAt(
                activity instanceof TrainingViewModel.Learning learning
                        ? learning.current().pointAt()
                        : "");
    }

    private void say(String heading, String words) {
        title.setText(heading.toUpperCase(Locale.ROOT));
        text.setText(words);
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

    private Optional<ScenarioClock> pace() {
        return training.simulator().map(SimulatedSource::pace);
    }
}
