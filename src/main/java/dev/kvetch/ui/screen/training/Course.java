package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.Demo;
import dev.kvetch.training.Drill;
import dev.kvetch.training.DrillCode;
import dev.kvetch.training.Lesson;
import dev.kvetch.training.Score;
import dev.kvetch.training.SimulatedSource;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Page;
import dev.kvetch.ui.state.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** What the trainee is doing. The Training screen and the bar under every screen both follow it. */
public final class Course {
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
    final Session session;
    final Home home;

    public Course(Session session, Home home) {
        this.session = session;
        this.home = home;
        session.onLeave(() -> activity.set(new Idle()));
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
        leavingRealTargets(() -> session.opener.playBlind(ReplaySource.of(file), replay -> {
            Drill drill = Drill.of(file, replay.incidents());
            return () -> {
                session.lookback.range.set(Collections.max(
                        List.of(Duration.ofMinutes(1), replay.span().length())));
                begin(drill, () -> startDrill(file));
            };
        }));
    }

    void startDrill(Drill drill) {
        enter(drill.setup().orElseThrow(), true, () -> {
            session.lookback.range.set(DRILL_RANGE);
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
        session.classroom().ifPresent(room -> room.pace().run(1, 0));
        activity.set(new Playing(SimulatedSource.Setup.of(lesson.scenario(), Demo.DEFAULT_SEED)));
        show(Tab.LESSONS);
    }

    /** Scores it, lifts the veil, and applies the remedies, so that the trainee sees what they do. */
    void answer(Set<Cause> causes, Set<Remedy> remedies, int replica) {
        if (!(activity.get() instanceof Drilling drilling)) {
            return;
        }
        Score.Answer answer = new Score.Answer(
                causes, remedies, replica, Duration.ofNanos(System.nanoTime() - drilling.startedNanos()));
        Background.whenDone(
                Background.run(() -> Score.of(drilling.drill(), answer)),
                score -> {
                    if (activity.get().equals(drilling)) {
                        session.blind.set(false);
                        activity.set(new Drilling(
                                drilling.drill(), drilling.startedNanos(), Optional.of(score), drilling.again()));
                        session.classroom().ifPresent(room -> remedies.forEach(remedy -> room.apply(remedy, replica)));
                    }
                },
                session.notice::set);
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

    void show(Tab wanted) {
        tab.set(wanted);
        session.page.set(Page.TRAINING);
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
        session.page.set(Page.OVERVIEW);
    }

    private void goTo(Lesson lesson, int step) {
        Learning learning = new Learning(lesson, step);
        session.classroom().ifPresent(room -> {
            lesson.steer(room.fleet(), step);
            room.pace().run(learning.current().speed(), learning.current().skip());
        });
        session.lookback.end.set(OptionalLong.empty());
        tab.set(Tab.SIMULATOR);
        session.page.set(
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
        leavingRealTargets(() -> session.opener.train(setup, blind, onReady));
    }

    private void leavingRealTargets(Runnable start) {
        if (session.mode().get() == Session.Mode.LIVE) {
            session.confirm(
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
            session.notice.set(wrong.getMessage());
        }
    }
}
