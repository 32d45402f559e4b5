package dev.kvetch.ui.screen.capacity;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.ui.state.Background;
import dev.kvetch.ui.state.Connection;
import dev.kvetch.ui.state.Exports;
import dev.kvetch.ui.state.Notices;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** Runs a sweep, and keeps the finished ones. */
public final class SweepViewModel {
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

    Site site() {
        return connection.site().get();
    }

    /** Once for each connection. What is simulated is kept apart from what is real. */
    void loadSaved() {
        if (folder.isEmpty()) {
            Path data = connection.is(Connection.Mode.SIMULATED) ? home.data().resolve("simulated") : home.data();
            folder = Optional.of(data.resolve("sweeps"));
            background.whenDone(
                    connection
                            .jobs()
                            .savedSweeps(
                                    folder.get(), why -> background.window().execute(() -> notices.show(why))),
                    runs::set,
                    notices::show);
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

    void export(Capacity run, Optional<Capacity> other, String ending) {
        exports.text(
                exports.name("capacity", run.run().target(), run.run().started()) + "." + ending,
                () -> SweepReport.of(run, other, ending, exports.times()));
    }

    private void run(SweepPlan plan, Feed feed, Set<String> engines) {
        Path into = folder.orElseThrow();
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
            runs.set(Stream.concat(Stream.of(run), runs.get().stream()).toList());
        }
    }

    private void ended(String why) {
        stop = () -> {};
        running.set(false);
        progress.set(Optional.empty());
        complaint.set(why);
    }
}
