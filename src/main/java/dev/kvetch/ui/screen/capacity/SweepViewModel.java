package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.SweepCsv;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.training.fleet.SimulatedSource;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Exports;
import dev.kvetch.ui.state.Notices;
import dev.kvetch.ui.state.SeenTraffic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Runs a sweep, and keeps the finished ones. */
public final class SweepViewModel {
    enum Export {
        REPORT("HTML report…", "html"),
        RUN("JSON…", "json"),
        STEPS("CSV of the steps…", "csv"),
        REQUESTS("CSV of each request…", "csv");

        final String label;
        private final String ending;

        Export(String label, String ending) {
            this.label = label;
            this.ending = ending;
        }
    }

    /** Newest first. */
    final ObjectProperty<List<Capacity>> runs = new SimpleObjectProperty<>(List.of());

    final ObjectProperty<Optional<SweepProgress>> progress = new SimpleObjectProperty<>(Optional.empty());
    final BooleanProperty running = new SimpleBooleanProperty();

    /** Why the sweep did not start or did not finish; empty when nothing is wrong. */
    final StringProperty complaint = new SimpleStringProperty("");

    private final Connection connection;
    private final Notices notices;
    private final Exports exports;
    private final Background background;
    private final Home home;
    private Optional<Path> folder = Optional.empty();
    private Set<Path> read = ConcurrentHashMap.newKeySet();
    private Runnable stop = () -> {};

    public SweepViewModel(Connection connection, Notices notices, Exports exports, Background background, Home home) {
        this.connection = connection;
        this.notices = notices;
        this.exports = exports;
        this.background = background;
        this.home = home;
        connection.onLeave(() -> {
            stop();
            folder = Optional.empty();
        });
    }

    /** Those of a sweep that the user has not changed. */
    SweepTerms usualTerms(List<ReplicaStatus> loaded) {
        Site site = connection.site().get();
        return SweepTerms.of(
                connection.user.get(),
                site.slo().of(loaded.stream().map(ReplicaStatus::model).toList()),
                site.prices().of(loaded, ReplicaStatus::placement, replica -> 1));
    }

    boolean isTraining() {
        return connection.training();
    }

    /** The result blocks. */
    Supplier<Workload> seen(Scope scope, Duration length) {
        return SeenTraffic.of(
                connection,
                scope,
                length,
                runs.get().stream().map(saved -> saved.run().span()).toList());
    }

    /** Reads the runs that are new, such as one from the command line. What is simulated is kept apart from what is real. */
    void loadSaved() {
        if (folder.isEmpty()) {
            folder = Optional.of((connection.is(Connection.Mode.SIMULATED)
                            ? new Home(home.data().resolve("simulated"))
                            : home)
                    .sweeps());
            read = ConcurrentHashMap.newKeySet();
            runs.set(List.of());
        }
        Optional<Path> from = folder;
        background.whenDone(
                connection
                        .jobs()
                        .savedSweeps(
                                folder.get(),
                                read::add,
                                why -> background.window().execute(() -> notices.show(why))),
                found -> add(from.equals(folder) ? found : List.of()),
                notices::show);
    }

    /**
     * The result takes the run's place on the screen. The saved file stays as it was measured.
     *
     * @throws ConfigException when the run does not hold what a limit needs
     */
    void judgeAgain(Capacity run, SweepTerms terms) {
        Capacity judged = connection.jobs().judgeAgain(run.run(), terms);
        runs.set(runs.get().stream()
                .map(one -> one.run().started() == run.run().started() ? judged : one)
                .toList());
    }

    private void add(List<Capacity> found) {
        Map<Long, Capacity> all = new TreeMap<>(Comparator.<Long>reverseOrder());
        Stream.concat(found.stream(), runs.get().stream())
                .forEach(run -> all.put(run.run().started(), run));
        if (all.size() > runs.get().size()) {
            runs.set(List.copyOf(all.values()));
        }
    }

    /** No load is sent before the user has agreed to it. */
    void start(Callable<SweepPlan> planning, Set<String> engines) {
        if (connection.whyNoLoad().isPresent()) {
            complaint.set(connection.whyNoLoad().get());
            return;
        }
        background.run(
                planning,
                plan -> {
                    complaint.set("");
                    notices.confirm(
                            "Send load to " + plan.target().name() + "?",
                            plan.warning(),
                            "Send the load",
                            () -> connection.feed().ifPresent(feed -> run(plan, feed, engines)));
                },
                complaint::set);
    }

    void stop() {
        stop.run();
    }

    void export(Capacity run, Optional<Capacity> other, Export kind) {
        Jobs jobs = connection.jobs();
        exports.text(
                exports.name(
                                kind == Export.REQUESTS ? "requests" : "capacity",
                                run.run().target(),
                                run.run().started()) + "." + kind.ending,
                () -> switch (kind) {
                    case REPORT -> SweepReport.html(run, other, exports.times());
                    case RUN -> jobs.json(run);
                    case STEPS -> SweepCsv.steps(run);
                    case REQUESTS -> SweepCsv.requests(run.run());
                });
    }

    private void run(SweepPlan plan, Feed feed, Set<String> engines) {
        Path into = folder.orElseThrow();
        // A sweep compares its own clock with the engine's, also between its steps.
        Optional<ScenarioClock> pace = connection.simulator().map(SimulatedSource::pace);
        pace.ifPresent(clock -> clock.requests(1));
        Jobs.Job<Capacity> job = connection
                .jobs()
                .sweep(
                        plan,
                        feed,
                        Optional.of(engines),
                        latest -> background
                                .window()
                                .execute(() -> progress.set(Optional.of(latest).filter(still -> running.get()))));
        stop = job.stop();
        var unused = job.result().whenComplete((run, failure) -> pace.ifPresent(clock -> clock.requests(-1)));
        running.set(true);
        connection.mark(plan.target().name(), Event.Kind.PROBE, "Sweep");
        background.whenDone(
                job.result(),
                run -> {
                    keep(run, into);
                    ended("");
                },
                this::ended);
    }

    private void keep(Capacity run, Path into) {
        if (run.run().steps().isEmpty()) {
            return;
        }
        background.whenDone(
                connection.jobs().save(run, into),
                saved -> {},
                why -> notices.show(Text.capitalised(why) + ". Export the run to keep it."));
        if (folder.equals(Optional.of(into))) {
            add(List.of(run));
        }
    }

    private void ended(String why) {
        stop = () -> {};
        running.set(false);
        progress.set(Optional.empty());
        complaint.set(why);
    }
}
