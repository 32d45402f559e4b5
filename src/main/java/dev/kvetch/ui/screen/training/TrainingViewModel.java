package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.Demo;
import dev.kvetch.training.Drill;
import dev.kvetch.training.DrillCode;
import dev.kvetch.training.Lesson;
import dev.kvetch.training.Score;
import dev.kvetch.training.SimulatedSource;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Navigation;
import dev.kvetch.ui.state.Notices;
import dev.kvetch.ui.state.Opener;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Selection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** What the trainee is doing. The Training screen and the bar under every screen both follow it. */
public final class TrainingViewModel {
    private static final String SANDBOX = "sandbox";
    private static final Duration DRILL_RANGE = Duration.ofMinutes(5);

    sealed interface Activity {}

    record Idle() implements Activity {}

    record Playing(SimulatedSource.Setup setup) implements Activity {}

    record Learning(Lesson lesson, int step) implements Activity {
        Lesson.Step current() {
            return lesson.steps().get(step);
        }
    }

    /** @param again starts it afresh */
    record Drilling(Drill drill, long startedNanos, Optional<Score> score, Runnable again) implements Activity {}

    enum Tab {
        SIMULATOR,
        LESSONS,
        DRILLS,
        GLOSSARY
    }

    final ObjectProperty<Activity> activity = new SimpleObjectProperty<>(new Idle());
    final ObjectProperty<Tab> tab = new SimpleObjectProperty<>(Tab.SIMULATOR);
    final Set<String> lessonsDone = new HashSet<>();
    private final Connection connection;
    private final Selection selection;
    private final Navigation navigation;
    private final Notices notices;
    private final Opener opener;
    private final Background background;
    final Home home;

    public TrainingViewModel(
            Connection connection,
            Selection selection,
            Navigation navigation,
            Notices notices,
            Opener opener,
            Background background,
            Home home) {
        this.connection = connection;
        this.selection = selection;
        this.navigation = navigation;
        this.notices = notices;
        this.opener = opener;
        this.background = background;
        this.home = home;
        connection.onLeave(() -> activity.set(new Idle()));
        Stream.of(tab, activity).forEach(state -> state.addListener((unused, before, now) -> selection.repaint()));
    }

    public void startSandbox() {
        play(() -> Scenario.named(SANDBOX, home));
    }

    /** @param codeOrFile a drill's code, a scenario's file or a recording */
    public void startDrill(String codeOrFile) {
        if (Drill.namesFile(codeOrFile)) {
            startDrill(Path.of(codeOrFile));
        } else {
            startDrill(Drill.of(DrillCode.parse(codeOrFile)));
        }
    }

    void play(Supplier<Scenario> scenario) {
        reporting(() -> play(SimulatedSource.Setup.of(scenario.get(), Demo.DEFAULT_SEED)));
    }

    void startLesson(Lesson lesson) {
        enter(SimulatedSource.Setup.of(lesson.scenario(), Demo.DEFAULT_SEED), false, () -> goTo(lesson, 0));
    }

    void startDrill(Path file) {
        if (file.toString().matches("(?i).*\\.ya?ml")) {
            reporting(() -> startDrill(Drill.of("Drill", Home.Resource.of(file), Demo.DEFAULT_SEED)));
            return;
        }
        leavingRealTargets(() -> opener.playDrill(file, (drill, span) -> {
            selection.time.range.set(Collections.max(List.of(Duration.ofMinutes(1), span.length())));
            begin(drill, () -> startDrill(file));
        }));
    }

    void startDrill(Drill drill) {
        enter(drill.setup().orElseThrow(), true, () -> {
            selection.time.range.set(DRILL_RANGE);
            begin(drill, () -> startDrill(drill));
        });
    }

    /** Past the last step, the lesson is done. */
    void turn(int steps) {
        if (!(activity.get() instanceof Learning learning)) {
            return;
        }
        Lesson lesson = learning.lesson();
        if (learning.step() + steps < lesson.steps().size()) {
            goTo(lesson, Math.max(0, learning.step() + steps));
            return;
        }
        lessonsDone.add(lesson.id());
        simulator().ifPresent(simulator -> simulator.pace().run(1, 0));
        activity.set(new Playing(SimulatedSource.Setup.of(lesson.scenario(), Demo.DEFAULT_SEED)));
        show(Tab.LESSONS);
    }

    /** Scores it, shows the verdict again, and applies the remedies, so that the trainee sees what they do. */
    void answer(Set<Cause> causes, Set<Remedy> remedies, int replica) {
        if (!(activity.get() instanceof Drilling drilling)) {
            return;
        }
        Score.Answer answer = new Score.Answer(
                causes, remedies, replica, Duration.ofNanos(System.nanoTime() - drilling.startedNanos()));
        background.run(
                () -> Score.of(drilling.drill(), answer),
                score -> {
                    if (activity.get().equals(drilling)) {
                        connection.blind.set(false);
                        activity.set(new Drilling(
                                drilling.drill(), drilling.startedNanos(), Optional.of(score), drilling.again()));
                        simulator()
                                .ifPresent(simulator -> remedies.forEach(remedy -> simulator.apply(remedy, replica)));
                    }
                },
                notices::show);
    }

    void reset() {
        if (activity.get() instanceof Playing playing) {
            play(playing.setup());
        } else if (activity.get() instanceof Learning learning) {
            startLesson(learning.lesson());
        } else if (activity.get() instanceof Drilling drilling) {
            drilling.again().run();
        }
    }

    Optional<SimulatedSource> simulator() {
        return connection.simulator();
    }

    boolean hidesVerdict() {
        return connection.blind.get();
    }

    boolean isShowing(Tab wanted) {
        return navigation.page.get() == Page.TRAINING && tab.get() == wanted;
    }

    Optional<Readings> figures() {
        return selection.shown().flatMap(Snapshot::focus).map(Focus::now);
    }

    /** Of a recording, also those that are still to come. */
    List<Incident> incidents(Snapshot snapshot) {
        return Stream.concat(
                        snapshot.incidents().stream(),
                        connection.recording().get().stream().flatMap(recording -> recording.incidents().stream()))
                .filter(incident -> incident.severity() != Severity.INFO)
                .toList();
    }

    void togglePause() {
        simulator().map(SimulatedSource::pace).ifPresent(pace -> pace.pause(!pace.paused()));
        selection.repaint();
    }

    void onLeave(Runnable action) {
        connection.onLeave(action);
    }

    void showOverview() {
        navigation.page.set(Page.OVERVIEW);
    }

    void show(Tab wanted) {
        tab.set(wanted);
        navigation.page.set(Page.TRAINING);
    }

    private void play(SimulatedSource.Setup setup) {
        enter(setup, false, () -> {
            activity.set(new Playing(setup));
            show(Tab.SIMULATOR);
        });
    }

    private void begin(Drill drill, Runnable again) {
        activity.set(new Drilling(drill, System.nanoTime(), Optional.empty(), again));
        tab.set(Tab.DRILLS);
        navigation.page.set(Page.OVERVIEW);
    }

    private void goTo(Lesson lesson, int step) {
        Learning learning = new Learning(lesson, step);
        simulator().ifPresent(simulator -> {
            lesson.steer(simulator.fleet(), step);
            simulator.pace().run(learning.current().speed(), learning.current().skip());
        });
        selection.time.end.set(OptionalLong.empty());
        tab.set(Tab.SIMULATOR);
        navigation.page.set(
                switch (learning.current().screen()) {
                    case SIMULATOR -> Page.TRAINING;
                    case OVERVIEW -> Page.OVERVIEW;
                    case METRICS, GPU_METRICS -> Page.METRICS;
                    case FLEET -> Page.FLEET;
                    case GPUS -> Page.GPUS;
                    case PROBE -> Page.PROBE;
                });
        activity.set(learning);
    }

    private void enter(SimulatedSource.Setup setup, boolean blind, Runnable onReady) {
        leavingRealTargets(() -> opener.train(setup, blind, onReady));
    }

    private void leavingRealTargets(Runnable start) {
        if (connection.is(Connection.Mode.LIVE)) {
            notices.confirm(
                    "Stop watching, and train?",
                    "While it trains, this window contacts no real target and raises no alert. To do both, run kvetch train beside it.",
                    "Train",
                    start);
        } else {
            start.run();
        }
    }

    private void reporting(Runnable start) {
        try {
            start.run();
        } catch (ConfigException wrong) {
            notices.show(wrong.getMessage());
        }
    }
}
