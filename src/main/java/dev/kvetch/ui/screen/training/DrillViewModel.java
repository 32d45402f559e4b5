package dev.kvetch.ui.screen.training;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Span;
import dev.kvetch.sim.Remedy;
import dev.kvetch.training.drill.Drill;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.drill.HandOut;
import dev.kvetch.training.drill.Score;
import dev.kvetch.training.result.Attempt;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.ConsoleState;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/** Starts drills, gives their hints, and scores and records their answers. */
final class DrillViewModel {
    private static final Duration RANGE = Duration.ofMinutes(5);

    final ObjectProperty<Optional<HandOut>> handOut = new SimpleObjectProperty<>(Optional.empty());

    private final TrainingViewModel training;
    private final ConsoleState console;
    /** By the drill's id, until it is answered, so that starting it again gives no time back. */
    private final Map<String, Long> startedNanos = new HashMap<>();

    private int starts;

    DrillViewModel(TrainingViewModel training) {
        this.training = training;
        this.console = training.console;
    }

    void open(Path file) {
        training.reporting(() -> {
            if (!HandOut.isOne(file)) {
                start(DrillFile.of(file));
                return;
            }
            handOut.set(Optional.of(HandOut.read(file)));
            if (console.connection().is(Connection.Mode.IDLE)) {
                training.startSandbox(TrainingViewModel.Tab.DRILLS);
            }
        });
    }

    void start(DrillFile file) {
        training.leavingRealTargets(() -> {
            int start = ++starts;
            if (file.cut().isPresent()) {
                console.opener().playDrill(file, this::begin);
                return;
            }
            console.notices().show("Setting the drill up…");
            console.background()
                    .run(
                            () -> Drill.simulated(file, console.connection().profiles()),
                            drill -> {
                                if (start == starts) {
                                    console.notices().show("");
                                    console.opener()
                                            .train(drill.trials().orElseThrow().setup, true, () -> begin(drill));
                                }
                            },
                            console.notices()::show);
        });
    }

    Optional<Activity.Drilling> drilling() {
        return training.activity.get() instanceof Activity.Drilling drilling ? Optional.of(drilling) : Optional.empty();
    }

    List<String> hintsTaken(Drill drill) {
        return drill.hints().stream()
                .limit(training.pupil.get().hintsFor(drill.file().id()))
                .toList();
    }

    boolean hasHint() {
        return drilling()
                .filter(now -> now.score().isEmpty()
                        && hintsTaken(now.drill()).size() < now.drill().hints().size())
                .isPresent();
    }

    void takeHint() {
        drilling()
                .filter(any -> hasHint())
                .ifPresent(now -> training.pupil.change(
                        record -> record.withHint(now.drill().file().id())));
    }

    /** Scores it, shows the verdict again, and applies the remedies, so that the pupil sees what they do. */
    void answer(Set<Cause> causes, Set<Remedy> remedies, int replica) {
        Activity.Drilling now = drilling().orElse(null);
        if (now == null) {
            return;
        }
        DrillFile file = now.drill().file();
        Duration took = Duration.ofNanos(System.nanoTime() - startedNanos.getOrDefault(file.id(), System.nanoTime()));
        Score.Answer answer = new Score.Answer(
                causes, remedies, replica, took, hintsTaken(now.drill()).size());
        console.background()
                .run(
                        () -> {
                            // The truth is shown with the score, and its trials must not hold the window up.
                            var unused = now.drill().healing();
                            return Score.of(now.drill(), answer);
                        },
                        score -> {
                            if (drilling().equals(Optional.of(now))) {
                                // A reset that was pressed meanwhile would take the truth away unseen.
                                starts++;
                                console.notices().show("");
                                startedNanos.remove(file.id());
                                training.pupil.change(record -> record.with(new Attempt(
                                        file.id(),
                                        file.name(),
                                        Instant.now().truncatedTo(ChronoUnit.SECONDS),
                                        score.total(),
                                        score.hints(),
                                        took.toSeconds())));
                                console.connection().blind.set(false);
                                training.activity.set(
                                        new Activity.Drilling(now.drill(), now.attempt(), Optional.of(score)));
                                training.simulator()
                                        .ifPresent(simulator -> remedies.stream()
                                                .sorted()
                                                .forEach(remedy -> simulator.apply(remedy, replica)));
                            }
                        },
                        console.notices()::show);
    }

    private void begin(Drill drill) {
        startedNanos.putIfAbsent(drill.file().id(), System.nanoTime());
        console.connection()
                .recording()
                .get()
                .ifPresentOrElse(
                        recording -> {
                            long then = drill.evidence().then().time();
                            console.selection()
                                    .time
                                    .show(new Span(Math.max(recording.span().from(), then - RANGE.toMillis()), then));
                        },
                        () -> console.selection().time.range.set(RANGE));
        training.activity.set(new Activity.Drilling(
                drill, training.pupil.get().attemptsAt(drill.file().id()).size() + 1, Optional.empty()));
        training.tab.set(TrainingViewModel.Tab.DRILLS);
        training.showOverview();
    }
}
