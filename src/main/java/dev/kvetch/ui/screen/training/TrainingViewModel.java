package dev.kvetch.ui.screen.training;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.text.Text;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.drill.DrillCode;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.training.fleet.SimulatedSource;
import dev.kvetch.training.lesson.Lesson;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import dev.kvetch.ui.state.Page;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** What the pupil is doing, and the simulator that it runs on. The Training screen and the bar under every screen both follow it. */
public final class TrainingViewModel {
    private static final String SANDBOX = "sandbox";

    enum Tab {
        START("Start here"),
        SIMULATOR("Simulator"),
        DRILLS("Drills"),
        RESULTS("Results"),
        GLOSSARY("Glossary"),
        /** A lesson's own picture, which has no button. */
        LESSON("");

        final String title;

        Tab(String title) {
            this.title = title;
        }
    }

    final ObjectProperty<Activity> activity = new SimpleObjectProperty<>(new Activity.Idle());
    final ObjectProperty<Tab> tab = new SimpleObjectProperty<>(Tab.START);
    final ConsoleState console;
    final Home home;
    final PupilStore pupil;
    final LessonViewModel lessons;
    final DrillViewModel drills;

    public TrainingViewModel(ConsoleState console, Home home) {
        this.console = console;
        this.home = home;
        pupil = new PupilStore(home, console.notices());
        lessons = new LessonViewModel(this);
        drills = new DrillViewModel(this);
        console.connection().onLeave(() -> {
            activity.set(new Activity.Idle());
            tab.set(tab.get() == Tab.LESSON ? Tab.START : tab.get());
        });
        Stream.of(tab, activity, pupil.record, drills.handOut)
                .forEach(state -> state.addListener(
                        (unused, before, now) -> console.selection().repaint()));
    }

    public void start() {
        startSandbox(Tab.START);
    }

    /** Whether a lesson's own picture fills the window. Nothing else should then be there to be wondered about. */
    public boolean fillsWindow() {
        return isShowing(Tab.LESSON);
    }

    public void startTour() {
        lessons.start(Lesson.tour());
    }

    /** @param codeOrFile a drill's code, a hand-out, a scenario's file or a recording */
    public void startDrill(String codeOrFile) {
        if (DrillFile.namesFile(codeOrFile)) {
            drills.open(Path.of(codeOrFile));
        } else {
            drills.start(DrillFile.of(DrillCode.parse(codeOrFile)));
        }
    }

    void startSandbox(Tab first) {
        reporting(() -> play(SimulatedSource.Setup.of(Scenario.named(SANDBOX, home), Demo.DEFAULT_SEED), first));
    }

    void play(Supplier<Scenario> scenario) {
        reporting(() -> play(SimulatedSource.Setup.of(scenario.get(), Demo.DEFAULT_SEED), Tab.SIMULATOR));
    }

    void reset() {
        if (activity.get() instanceof Activity.Playing playing) {
            play(playing.setup(), Tab.SIMULATOR);
        } else if (activity.get() instanceof Activity.Learning learning) {
            lessons.start(learning.lesson());
        } else if (activity.get() instanceof Activity.Drilling drilling) {
            drills.start(drilling.drill().file());
        }
    }

    Optional<SimulatedSource> simulator() {
        return console.connection().simulator();
    }

    boolean hidesVerdict() {
        return console.connection().blind.get();
    }

    boolean isShowing(Tab wanted) {
        return console.navigation().page.get() == Page.TRAINING && tab.get() == wanted;
    }

    void togglePause() {
        simulator()
                .filter(any -> !lessons.looksBack())
                .map(SimulatedSource::pace)
                .ifPresent(pace -> pace.pause(!pace.paused()));
        console.selection().repaint();
    }

    void onLeave(Runnable action) {
        console.connection().onLeave(action);
    }

    void showOverview() {
        console.navigation().page.set(Page.OVERVIEW);
    }

    void show(Tab wanted) {
        tab.set(wanted);
        console.navigation().page.set(Page.TRAINING);
    }

    void leavingRealTargets(Runnable start) {
        if (console.connection().is(Connection.Mode.LIVE)) {
            console.notices()
                    .confirm(
                            "Stop watching, and train?",
                            "While it trains, this window contacts no real target and raises no alert. To do both, run kvetch train beside it.",
                            "Train",
                            start);
        } else {
            start.run();
        }
    }

    void reporting(Runnable start) {
        try {
            start.run();
        } catch (ConfigException wrong) {
            console.notices().show(Text.withoutFullStop(String.valueOf(wrong.getMessage())) + ".");
        }
    }

    private void play(SimulatedSource.Setup setup, Tab first) {
        leavingRealTargets(() -> console.opener().train(setup, false, () -> {
            activity.set(new Activity.Playing(setup));
            show(first);
        }));
    }
}
