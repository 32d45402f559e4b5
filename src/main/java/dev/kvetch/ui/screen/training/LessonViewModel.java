package dev.kvetch.ui.screen.training;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.sim.EngineState;
import dev.kvetch.training.fleet.SimulatedSource;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.training.lesson.Step;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Selection;
import dev.kvetch.ui.widget.Ui;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Steps through a lesson. The simulator only ever goes forward, and a step that was passed is shown from the picture that it left. */
final class LessonViewModel {
    private static final Duration RANGE = Duration.ofMinutes(3);
    private static final Duration TOUR_RANGE = Duration.ofMinutes(5);

    private record Moment(Snapshot snapshot, Optional<EngineState> engine) {}

    private final TrainingViewModel training;
    private final Selection selection;
    private final Navigation navigation;
    private final Map<Integer, Moment> moments = new HashMap<>();
    private final Map<Integer, Integer> predictions = new HashMap<>();
    /** The step that the simulator has got to. */
    private int reached;
    /** When that step's change has shown, by the simulator's clock. */
    private long settled;

    LessonViewModel(TrainingViewModel training) {
        this.training = training;
        this.selection = training.console.selection();
        this.navigation = training.console.navigation();
    }

    void start(Lesson lesson) {
        training.leavingRealTargets(() -> training.console.opener().train(lesson.setup(), false, () -> {
            moments.clear();
            predictions.clear();
            selection.time.range.set(lesson.isTour() ? TOUR_RANGE : RANGE);
            play(lesson, 0);
        }));
    }

    Optional<Activity.Learning> learning() {
        return training.activity.get() instanceof Activity.Learning learning ? Optional.of(learning) : Optional.empty();
    }

    /** The present, or the moment of a step that was passed. */
    Optional<Snapshot> picture() {
        return selection.shown();
    }

    boolean looksBack() {
        return learning().filter(now -> now.step() < reached).isPresent();
    }

    /** Not while the step's change is still on its way, or the next step's words would be untrue. */
    boolean canTurn() {
        return learning()
                .filter(now -> moment(now).isPresent() || hasStrayed(now))
                .isPresent();
    }

    /** Whether the pupil chose another scope or time before the step had its figures. Turning the page then returns to the step. */
    private boolean hasStrayed(Activity.Learning now) {
        return moment(now).isEmpty()
                && (selection.inThePast()
                        || !selection
                                .scope
                                .get()
                                .equals(now.current().scope(now.lesson().scenario())));
    }

    /** With a question open, it goes on with no prediction. Past the last step, the lesson is done. */
    void next() {
        Activity.Learning now = learning().filter(any -> canTurn()).orElse(null);
        if (now == null) {
            return;
        }
        if (hasStrayed(now)) {
            show(now.lesson(), now.step());
        } else if (looksBack()) {
            revisit(now.lesson(), now.step() + 1);
        } else if (now.next().isEmpty()) {
            finish(now.lesson());
        } else if (now.next().get().question().isPresent() && !now.asking()) {
            training.activity.set(new Activity.Learning(now.lesson(), now.step(), true));
        } else {
            play(now.lesson(), now.step() + 1);
        }
    }

    void back() {
        Activity.Learning now = learning().filter(any -> canTurn()).orElse(null);
        if (now != null && hasStrayed(now)) {
            show(now.lesson(), now.step());
        } else if (now != null && now.asking()) {
            training.activity.set(new Activity.Learning(now.lesson(), now.step(), false));
        } else if (now != null && now.step() > 0) {
            revisit(now.lesson(), now.step() - 1);
        }
    }

    /** @param choice from 0 */
    void predict(int choice) {
        learning()
                .filter(now -> now.question()
                                .filter(question -> choice < question.choices().size())
                                .isPresent()
                        && canTurn())
                .ifPresent(now -> {
                    predictions.put(now.step() + 1, choice);
                    next();
                });
    }

    /** The step's words. They are empty until the figures that they quote are there. */
    Optional<String> words(Activity.Learning now) {
        return now.current().quotes().isEmpty()
                ? Optional.of(now.current().text())
                : moment(now).map(moment -> now.current().say(moment.snapshot()));
    }

    /** The answer to the step's question, if it had one, and whether the pupil predicted it. */
    String outcome(Activity.Learning now) {
        Step.Question question = now.current().question().orElse(null);
        if (question == null) {
            return "";
        }
        Integer chosen = predictions.get(now.step());
        String answer = "“" + question.choices().get(question.answer()) + "”. ";
        if (chosen == null) {
            return "The answer is " + answer;
        }
        return chosen == question.answer() ? "You predicted it. " : "Not quite: the answer is " + answer;
    }

    /** Empty while the replica is down. */
    Optional<EngineState> engine(Activity.Learning now) {
        return looksBack()
                ? moment(now).flatMap(Moment::engine)
                : training.simulator()
                        .flatMap(simulator -> simulator
                                .fleet()
                                .engineState(now.current().picture().replica().orElse(0)));
    }

    /** That of the newest step follows the screen for as long as the screen shows the step's own scope and time. */
    private Optional<Moment> moment(Activity.Learning now) {
        if (now.step() == reached
                && !selection.inThePast()
                && training.simulator()
                        .filter(simulator -> !simulator.pace().rushing())
                        .isPresent()) {
            selection
                    .shown()
                    .filter(snapshot -> snapshot.time() >= settled
                            && snapshot.focus()
                                    .orElseThrow()
                                    .scope()
                                    .equals(now.current().scope(now.lesson().scenario())))
                    .ifPresent(snapshot -> moments.put(reached, new Moment(snapshot, engine(now))));
        }
        return Optional.ofNullable(moments.get(now.step()));
    }

    private void play(Lesson lesson, int step) {
        SimulatedSource simulator = training.simulator().orElseThrow();
        Step.Change change = lesson.steps().get(step).change();
        change.applyTo(simulator.fleet());
        reached = step;
        settled = simulator.now() + Math.round(1000 * change.skip()) - 100;
        pace(lesson.steps().get(step), change.skip());
        show(lesson, step);
    }

    private void revisit(Lesson lesson, int step) {
        if (step == reached) {
            pace(lesson.steps().get(step), 0);
        } else {
            training.simulator().orElseThrow().pace().runThenHold(1, 0, 0);
        }
        show(lesson, step);
    }

    private void pace(Step step, double skip) {
        training.simulator()
                .orElseThrow()
                .pace()
                .runThenHold(step.runs() > 0 ? step.change().speed() : 1, skip, step.runs());
    }

    private void show(Lesson lesson, int step) {
        Activity.Learning now = new Activity.Learning(lesson, step, false);
        Step.Picture picture = now.current().picture();
        training.activity.set(now);
        selection.scope.set(now.current().scope(lesson.scenario()));
        selection.goLive();
        if (looksBack()) {
            selection.hold(requireNonNull(moments.get(step)).snapshot());
        }
        switch (picture.screen()) {
            case CHARTS, BATCH, STEPS, REPLICA, DIAGRAM -> training.show(TrainingViewModel.Tab.LESSON);
            case SIMULATOR -> training.show(TrainingViewModel.Tab.SIMULATOR);
            case OVERVIEW -> navigation.page.set(Page.OVERVIEW);
            case METRICS, GPU_METRICS ->
                Stream.of(Kpi.values())
                        .filter(kpi -> picture.pointAt().equals("chart-" + Ui.id(kpi.label())))
                        .findFirst()
                        .ifPresentOrElse(
                                kpi -> navigation.showChart(selection.scope.get(), kpi),
                                () -> navigation.page.set(Page.METRICS));
            case FLEET -> navigation.page.set(Page.FLEET);
            case GPUS -> navigation.page.set(Page.GPUS);
            case PROBE -> navigation.page.set(Page.PROBE);
            case CAPACITY -> navigation.showHeadroom(Scope.FLEET);
            case SWEEP -> navigation.showSweep();
            case INCIDENT ->
                selection.shown().stream()
                        .flatMap(snapshot -> snapshot.openIncidents().stream())
                        .min(Comparator.comparing(Standing::of))
                        .ifPresentOrElse(navigation::showPageOf, () -> navigation.page.set(Page.INCIDENTS));
        }
        selection.repaint();
    }

    private void finish(Lesson lesson) {
        training.simulator().ifPresent(simulator -> simulator.pace().run(1, 0));
        selection.scope.set(Scope.FLEET);
        training.activity.set(new Activity.Playing(lesson.setup()));
        if (lesson.isTour()) {
            training.showOverview();
        } else {
            training.pupil.change(record -> record.withLesson(lesson.id()));
            training.show(TrainingViewModel.Tab.START);
        }
    }
}
