package dev.kvetch.ui.screen.training;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.training.drill.Score;
import dev.kvetch.training.fleet.SimulatedSource;
import dev.kvetch.training.lesson.Step;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.collections.FXCollections;
import javafx.geometry.Orientation;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.Separator;
import javafx.scene.control.ToggleButton;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** Under every screen while training: the lesson's words or the drill's task, and the simulator's clock. */
public final class TrainingBar extends HBox {
    private static final List<Double> SPEEDS = List.of(0.1, 0.25, 1.0, 4.0, 10.0);

    private final TrainingViewModel training;
    private final LessonCaption caption;
    private final Label title = Ui.named("coach-title", Ui.label("", "heading"));
    private final Label text = Ui.named("coach-text", Ui.paragraph(""));
    private final VBox words = Ui.growing(new VBox(2, title, text));
    private final Button hint;
    private final Button answer;
    private final Button pause = Ui.named("sim-pause", Ui.button("Pause", this::togglePause));
    private final ComboBox<Double> speed =
            Ui.named("sim-speed", Ui.keepWidth(new ComboBox<>(FXCollections.observableArrayList(SPEEDS))));
    private final FlowPane clock;
    private Activity shown = new Activity.Idle();

    public TrainingBar(TrainingViewModel training, Runnable leave) {
        super(7);
        this.training = training;
        getStyleClass().addAll("card", "coach");
        setAlignment(Pos.CENTER_LEFT);
        caption = Ui.growing(new LessonCaption(training.lessons));
        hint = Ui.named(
                "drill-hint", Ui.button("Hint, for " + Score.FOR_A_HINT + " points", training.drills::takeHint));
        answer = Ui.named("drill-answer", Ui.button("", () -> training.show(TrainingViewModel.Tab.DRILLS), "accent"));
        pause.setMinWidth(78);
        speed.setConverter(Ui.naming(times -> Unit.COUNT.format(times) + "×"));
        speed.setAccessibleText("The simulator's speed");
        speed.setOnAction(event -> pace().filter(pace -> pace.speed() != speed.getValue())
                .ifPresent(pace -> pace.run(speed.getValue(), 0)));
        words.setAlignment(Pos.CENTER_LEFT);
        words.setPrefWidth(0);
        words.setMinWidth(0);
        setMinHeight(USE_PREF_SIZE);
        clock = Ui.keepWidth(new FlowPane(
                7,
                6,
                pause,
                speed,
                Ui.named("sim-reset", Ui.iconButton(Feather.ROTATE_CCW, "Reset: start this again", training::reset)),
                Ui.named("training-leave", Ui.iconButton(Feather.LOG_OUT, "Stop", () -> stop(leave)))));
        clock.setAlignment(Pos.CENTER);
        getChildren().addAll(caption, words, hint, answer, new Separator(Orientation.VERTICAL), clock);
        training.activity.addListener((unused, before, now) -> refresh());
        refresh();
    }

    public void togglePause() {
        training.togglePause();
    }

    /** For a key that no sheet has taken. */
    public void key(KeyEvent event) {
        if (event.getCode() == KeyCode.PAGE_DOWN
                && training.isShowing(TrainingViewModel.Tab.START)
                && getScene().lookup("#lesson-go") instanceof Button next) {
            event.consume();
            next.fire();
        } else {
            caption.key(event);
        }
    }

    /** Call it once the screen in view has been brought up to date. */
    public void refresh() {
        Activity activity = training.activity.get();
        boolean learning = activity instanceof Activity.Learning;
        Ui.present(this, !(activity instanceof Activity.Idle));
        Ui.present(words, !learning);
        Ui.present(
                hint,
                training.drills.drilling().filter(now -> now.score().isEmpty()).isPresent());
        hint.setDisable(!training.drills.hasHint());
        Ui.present(answer, activity instanceof Activity.Drilling && !training.isShowing(TrainingViewModel.Tab.DRILLS));
        Ui.present(pause, pace().isPresent());
        Ui.present(speed, pace().isPresent() && !learning);
        pause.setDisable(training.lessons.looksBack());
        clock.setPrefWrapLength(learning || pace().isEmpty() ? 92 : 262);
        pace().filter(pace -> pace.speed() > 0).ifPresent(pace -> {
            pause.setText(pace.paused() ? "Resume" : "Pause");
            speed.setValue(pace.speed());
        });
        if (activity instanceof Activity.Drilling drilling) {
            showDrill(drilling);
        } else if (activity instanceof Activity.Playing playing) {
            boolean own = training.isShowing(TrainingViewModel.Tab.START);
            say(
                    "Simulator",
                    own
                            ? "Everything here is simulated on this computer, so nothing that you do can break anything."
                            : playing.setup().scenario().description());
        }
        if (activity instanceof Activity.Learning now && !now.equals(shown)) {
            openTabOf(now.current().picture());
        }
        caption.refresh();
    }

    /** A step may point at one of several charts on a tab of the Metrics screen. */
    private void openTabOf(Step.Picture picture) {
        boolean metrics = picture.screen() == Step.Screen.METRICS || picture.screen() == Step.Screen.GPU_METRICS;
        if (metrics
                && getScene().lookup(picture.screen() == Step.Screen.METRICS ? "#tab-latency" : "#tab-gpu")
                        instanceof ToggleButton tab) {
            shown = training.activity.get();
            if (picture.pointAt().isEmpty() || getScene().lookup("#" + picture.pointAt()) == null) {
                tab.fire();
            }
        }
    }

    /** From a lesson or a drill it goes back to the first page, and from anything else it leaves training. */
    private void stop(Runnable leave) {
        if (training.lessons.learning().filter(now -> !now.lesson().isTour()).isPresent()
                || training.drills.drilling().isPresent()) {
            training.start();
        } else {
            leave.run();
        }
    }

    private void showDrill(Activity.Drilling drilling) {
        answer.setText(drilling.score().isPresent() ? "See the score" : "Answer");
        String afterwards = pace().isPresent() ? ", and the fleet runs on with your remedy." : ".";
        List<String> hints = training.drills.hintsTaken(drilling.drill());
        String task = hints.isEmpty()
                ? " Find the cause, and then press Answer."
                : "\nHint " + hints.size() + ": " + hints.get(hints.size() - 1);
        say(
                "Drill " + drilling.drill().file().name()
                        + (drilling.attempt() > 1 ? " · attempt " + drilling.attempt() + ", which does not count" : ""),
                drilling.score()
                        .map(score -> score.total() + " of 100. The verdict is shown again" + afterwards)
                        .orElse(drilling.drill().briefing() + task));
    }

    private void say(String heading, String sentence) {
        title.setText(heading.toUpperCase(Locale.ROOT));
        text.setText(sentence);
    }

    private Optional<ScenarioClock> pace() {
        return training.simulator().map(SimulatedSource::pace);
    }
}
