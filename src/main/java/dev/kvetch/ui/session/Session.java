package dev.kvetch.ui.session;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.model.Incident;
import dev.kvetch.model.Observation;
import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.ProbeRun;
import dev.kvetch.model.Scope;
import dev.kvetch.model.Snapshot;
import dev.kvetch.monitor.Alerts;
import dev.kvetch.monitor.Backend;
import dev.kvetch.monitor.Monitor;
import dev.kvetch.monitor.Pipeline;
import dev.kvetch.profile.Home;
import dev.kvetch.profile.Site;
import dev.kvetch.report.Json;
import dev.kvetch.training.Demo;
import dev.kvetch.ui.theme.Theme;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.DoubleProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;

/** What the console is watching, and how it is being looked at. */
public final class Session implements AutoCloseable {
    public static final List<Duration> RANGES = List.of(
            Duration.ofMinutes(2),
            Duration.ofMinutes(15),
            Duration.ofHours(1),
            Duration.ofHours(6),
            Duration.ofHours(24));

    private static final int MOST_PROBE_RUNS = 50;

    public record Question(String title, String text, String verb, Runnable onYes) {}

    public enum Mode {
        IDLE,
        LIVE,
        SIMULATED
    }

    public final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);
    public final ObjectProperty<Scope> scope = new SimpleObjectProperty<>(Scope.FLEET);
    public final ObjectProperty<Duration> range = new SimpleObjectProperty<>(RANGES.get(0));
    public final BooleanProperty paused = new SimpleBooleanProperty();

    /** The time under the pointer on any chart; NaN when it is on none. */
    public final DoubleProperty crosshair = new SimpleDoubleProperty(Double.NaN);

    /** Newest first. */
    public final ObservableList<ProbeRun> probeRuns = FXCollections.observableArrayList();

    final ObjectProperty<Optional<Path>> exportFolder = new SimpleObjectProperty<>(Optional.empty());

    /** Something for the user to read, such as a failure to save; empty when there is nothing. */
    public final StringProperty notice = new SimpleStringProperty("");

    public final ObjectProperty<Theme> theme;

    private final ReadOnlyObjectWrapper<Mode> mode = new ReadOnlyObjectWrapper<>(Mode.IDLE);
    private final ReadOnlyObjectWrapper<Site> site;
    private final ReadOnlyObjectWrapper<Optional<Snapshot>> shown = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final List<Runnable> repaints = new ArrayList<>();
    private final List<Runnable> leavings = new ArrayList<>();
    private final Backend backend;
    private final Home home;
    private Alerts alerts = new Alerts();
    private Consumer<Incident> announcer = incident -> {};
    private Consumer<Question> asker = question -> {};
    private Optional<ProbeWish> probeWish = Optional.empty();
    private Optional<Snapshot> newest = Optional.empty();
    private long newestArrived = System.nanoTime();
    private @Nullable Monitor monitor;
    private @Nullable Demo demo;

    /** Counts connections, so that a late answer from an earlier one is dropped. */
    private int generation;

    public Session(Backend backend, Home home, Theme theme) {
        this.backend = backend;
        this.home = home;
        this.theme = new SimpleObjectProperty<>(theme);
        this.site = new ReadOnlyObjectWrapper<>(Site.of(List.of(), backend.profiles()));
        Stream.of(scope, range).forEach(choice -> choice.addListener((unused, before, now) -> look()));
        paused.addListener((unused, before, now) -> shown.set(newest));
        shown.addListener((unused, before, now) -> repaint());
        this.theme.addListener((unused, before, now) -> repaint());
    }

    public Backend backend() {
        return backend;
    }

    public Alerts alerts() {
        return alerts;
    }

    public ReadOnlyObjectProperty<Mode> mode() {
        return mode.getReadOnlyProperty();
    }

    public ReadOnlyObjectProperty<Site> site() {
        return site.getReadOnlyProperty();
    }

    /** The newest snapshot, or while paused the one at the pause; empty until the first. */
    public Optional<Snapshot> shown() {
        return shown.get();
    }

    public void onRepaint(Runnable repaint) {
        repaints.add(repaint);
    }

    public void onNews(Consumer<Incident> listener) {
        announcer = listener;
    }

    /** Runs when the console stops watching what it watches, so that no load outlives that. */
    public void onLeave(Runnable action) {
        leavings.add(action);
    }

    public void onQuestion(Consumer<Question> listener) {
        asker = listener;
    }

    public void confirm(String title, String text, String verb, Runnable onYes) {
        asker.accept(new Question(title, text, verb, onYes));
    }

    /** What is simulated is kept apart from what is real. */
    public Path dataFolder() {
        return mode.get() == Mode.SIMULATED ? home.data().resolve("simulated") : home.data();
    }

    public void probe(ProbeWish wish) {
        probeWish = Optional.of(wish);
        paused.set(false);
        page.set(Page.PROBE);
    }

    public Optional<ProbeWish> takeProbeWish() {
        Optional<ProbeWish> wish = probeWish;
        probeWish = Optional.empty();
        return wish;
    }

    /** Its finding joins the evidence of any incident that it bears on. */
    public void probed(ProbeRun run) {
        probeRuns.setAll(Stream.concat(Stream.of(run), probeRuns.stream())
                .limit(MOST_PROBE_RUNS)
                .toList());
        if (monitor != null
                && run.results().stream()
                        .noneMatch(result -> result.error().equals(Optional.of(ProbeResult.STOPPED)))) {
            monitor.accept(run.finding());
        }
    }

    /** The listener hears each replica's frames on the monitor's thread, until the result is run. */
    public Runnable listen(Consumer<Observation> listener) {
        return monitor == null ? () -> {} : monitor.listen(listener);
    }

    public void repaint() {
        repaints.forEach(Runnable::run);
    }

    /** Seconds since the collector last reported, once that is too long. The window asks on a timer of its own. */
    public OptionalLong staleFor() {
        long silence = (System.nanoTime() - newestArrived) / 1_000_000;
        return newest.isPresent() && silence > 2 * site.get().interval().toMillis() + 2000
                ? OptionalLong.of(silence / 1000)
                : OptionalLong.empty();
    }

    /** Targets that stay keep their past and their baselines. */
    public void connect(Site newSite) {
        if (mode.get() == Mode.LIVE) {
            configure(newSite);
        } else {
            disconnect();
            mode.set(Mode.LIVE);
            start(newSite, new Pipeline(backend.profiles(), newSite, true));
        }
    }

    public void configure(Site newSite) {
        site.set(newSite);
        paused.set(false);
        if (monitor != null) {
            monitor.configure(newSite);
        }
    }

    public void startDemo(String scenario, long seed) {
        disconnect();
        mode.set(Mode.SIMULATED);
        int asked = generation;
        whenDone(
                backend.later(() -> Demo.start(scenario, seed, home, backend.profiles(), true)),
                started -> {
                    if (asked == generation) {
                        demo = started;
                        start(started.site(), started.pipeline());
                    } else {
                        started.close();
                    }
                },
                why -> {
                    disconnect();
                    notice.set("The demo could not start: " + why);
                });
    }

    public void disconnect() {
        close();
        alerts = new Alerts();
        probeRuns.clear();
        newest = Optional.empty();
        paused.set(false);
        scope.set(Scope.FLEET);
        site.set(Site.of(List.of(), backend.profiles()));
        mode.set(Mode.IDLE);
        shown.set(newest);
    }

    public void mark(dev.kvetch.model.Event event) {
        if (monitor != null) {
            monitor.mark(event);
        }
    }

    /** For a change that was meant, such as a longer system prompt. */
    public void acceptAsNormal(Incident incident) {
        if (monitor != null) {
            monitor.relearn(incident.sources());
        }
    }

    /** One snapshot of another view, which leaves the screens' own as it is. */
    public void peek(Pipeline.View view, Consumer<Snapshot> onSnapshot) {
        if (monitor != null) {
            whenDone(monitor.peek(view), onSnapshot, notice::set);
        }
    }

    public void focusOn(String replica) {
        scope.set(Scope.replica(replica));
        page.set(Page.OVERVIEW);
    }

    /** Hands the outcome of background work to the JavaFX thread. */
    public static <T> void whenDone(CompletableFuture<T> work, Consumer<T> onResult, Consumer<String> onFailure) {
        var unused = work.whenCompleteAsync(
                (result, failure) -> {
                    if (failure == null) {
                        onResult.accept(result);
                    } else {
                        onFailure.accept(requireNonNullElse(failure.getMessage(), failure.toString()));
                    }
                },
                Platform::runLater);
    }

    @Override
    public void close() {
        generation++;
        leavings.forEach(Runnable::run);
        if (monitor != null) {
            monitor.close();
            monitor = null;
        }
        if (demo != null) {
            demo.close();
            demo = null;
        }
    }

    private void start(Site newSite, Pipeline pipeline) {
        site.set(newSite);
        int started = generation;
        AtomicReference<Optional<Snapshot>> mailbox = new AtomicReference<>(Optional.empty());
        pipeline.look(new Pipeline.View(scope.get(), range.get()));
        // On the monitor's thread. A busy window skips snapshots, and never has more than one waiting.
        monitor = backend.watch(newSite, pipeline, snapshots -> {
            if (mailbox.getAndSet(Optional.of(snapshots.get())).isEmpty()) {
                Platform.runLater(() -> mailbox.getAndSet(Optional.empty())
                        .filter(snapshot -> started == generation)
                        .ifPresent(this::receive));
            }
        });
        look();
    }

    /** A paused picture holds one scope and range, so choosing another goes live again. */
    private void look() {
        paused.set(false);
        if (monitor != null) {
            monitor.look(new Pipeline.View(scope.get(), range.get()));
        }
    }

    private void receive(Snapshot snapshot) {
        newest = Optional.of(snapshot);
        newestArrived = System.nanoTime();
        if (!scope.get().equals(Scope.FLEET) && snapshot.replicas().stream().noneMatch(scope.get()::includes)) {
            scope.set(Scope.FLEET);
        }
        for (Incident incident : alerts.news(snapshot)) {
            announcer.accept(incident);
            backend.callWebhook(
                    site.get(),
                    Json.announcement(site.get().name(), incident),
                    why -> Platform.runLater(() -> notice.set(dev.kvetch.model.Text.capitalised(why) + ".")));
        }
        if (!paused.get()) {
            shown.set(newest);
        }
    }
}
