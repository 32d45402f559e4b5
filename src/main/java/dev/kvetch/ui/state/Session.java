package dev.kvetch.ui.state;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.query.HistoryReader;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.service.paging.WebhookSubscriber;
import dev.kvetch.training.SimulatedSource;
import dev.kvetch.ui.theme.Theme;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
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

/** What the console is watching, and how it is being looked at. */
public final class Session implements AutoCloseable {
    public enum Mode {
        IDLE,
        LIVE,
        SIMULATED,
        REPLAY
    }

    public record Question(String title, String text, String verb, Runnable onYes) {}

    /** A recording that is open. */
    public record Tape(String name, Span span, List<Incident> incidents, boolean simulated) {}

    public final ObjectProperty<Page> page = new SimpleObjectProperty<>(Page.OVERVIEW);
    public final TimeSelection lookback;
    public final Opener opener;
    public final ObjectProperty<Scope> scope;
    public final BooleanProperty paused = new SimpleBooleanProperty();
    /** The time under the pointer on any chart; NaN when it is on none. */
    public final DoubleProperty crosshair = new SimpleDoubleProperty(Double.NaN);

    public final ProbeDesk probes = new ProbeDesk(this);
    /** Something for the user to read, such as a failure to save; empty when there is nothing. */
    public final StringProperty notice = new SimpleStringProperty("");

    public final ObjectProperty<Theme> theme;
    /** Whether a recording is being read. */
    public final BooleanProperty opening = new SimpleBooleanProperty();

    /** While a drill hides the verdict. */
    public final BooleanProperty blind = new SimpleBooleanProperty();

    /** Whether the window is a wall display: large, live, and with no controls. */
    public final BooleanProperty wall = new SimpleBooleanProperty();

    public final BooleanProperty utc = new SimpleBooleanProperty();

    private Times localTimes = Times.UTC;
    private Times times = Times.UTC;

    public final BooleanProperty hideNames = new SimpleBooleanProperty();
    public final ObjectProperty<Optional<Tape>> tape = new SimpleObjectProperty<>(Optional.empty());
    public final ObjectProperty<Optional<Path>> exportFolder = new SimpleObjectProperty<>(Optional.empty());

    private final ReadOnlyObjectWrapper<Mode> mode = new ReadOnlyObjectWrapper<>(Mode.IDLE);
    private final ReadOnlyObjectWrapper<Site> site;
    private final List<Runnable> repaints = new ArrayList<>();
    private final List<Runnable> leavings = new ArrayList<>();
    private final Set<String> warned = new HashSet<>();
    private final FeedFactory backend;
    private final Home home;

    private Consumer<Incident> announcer = incident -> {};
    private Consumer<Question> asker = question -> {};
    private Optional<Snapshot> newest = Optional.empty();
    private Optional<Snapshot> shown = Optional.empty();
    private long newestArrived = System.nanoTime();
    private Optional<Connected> feed = Optional.empty();
    /** Counts connections, so that a late answer from an earlier one is dropped. */
    private int generation;

    private boolean training;
    private Feed.Snapshots snapshots = view -> {};

    public Session(FeedFactory backend, Home home, Theme theme, boolean keepsHistory) {
        this.backend = backend;
        this.home = home;
        this.opener = new Opener(this, backend, home, keepsHistory);
        this.theme = new SimpleObjectProperty<>(theme);
        this.site = new ReadOnlyObjectWrapper<>(Site.of(List.of(), backend.profiles()));
        this.lookback = new TimeSelection(this::now, this::times, this::compose, notice::set);
        this.scope = lookback.scope;
        // A paused picture holds one scope and span, so choosing another goes on again.
        Stream.of(scope, lookback.range, lookback.end)
                .forEach(choice -> choice.addListener((unused, before, now) -> paused.set(false)));
        Stream.of(scope, lookback.range)
                .forEach(choice -> choice.addListener((unused, before, now) -> snapshots.look(view())));
        Stream.of(paused, blind).forEach(state -> state.addListener((unused, before, now) -> compose()));
        this.theme.addListener((unused, before, now) -> repaint());
        utc.addListener((unused, before, now) -> {
            times = now ? Times.UTC : localTimes;
            repaint();
        });
    }

    public FeedFactory backend() {
        return backend;
    }

    public Jobs jobs() {
        return backend.jobs();
    }

    public AlertState alerts() {
        return newest.map(Snapshot::alerts).orElse(AlertState.NONE);
    }

    /** Does nothing while a recording is open, or nothing at all. */
    public void send(Command command) {
        monitor().ifPresent(running -> Background.whenDone(running.send(command), done -> {}, notice::set));
    }

    public ReadOnlyObjectProperty<Mode> mode() {
        return mode.getReadOnlyProperty();
    }

    public ReadOnlyObjectProperty<Site> site() {
        return site.getReadOnlyProperty();
    }

    /** What the screens show: the present, the moment of a pause, or the past. Empty until there is something. */
    public Optional<Snapshot> shown() {
        return shown;
    }

    /** The present, whatever is shown. */
    public Optional<Snapshot> newest() {
        return newest.map(this::veiled);
    }

    /** As the user may see it: during a drill, without the verdict. */
    public Snapshot veiled(Snapshot snapshot) {
        return blind.get() ? snapshot.withoutVerdicts() : snapshot;
    }

    /** The present, which in training is the simulator's. */
    public long now() {
        return monitor().map(Feed::now).orElseGet(System::currentTimeMillis);
    }

    /** While it is, nothing may be sent to a real address. */
    public boolean training() {
        return training;
    }

    public Optional<SimulatedSource> classroom() {
        return feed.flatMap(running -> running.simulator);
    }

    /** Whether the screens show a time at which nothing can be done any more. */
    public boolean inThePast() {
        return lookback.end.get().isPresent();
    }

    /** A recording takes no load, and was judged by the settings that it holds. A sweep needs a clock that keeps real time. */
    public boolean offers(Page wanted) {
        return (!wall.get() || wanted.showsOnWall())
                && switch (wanted) {
                    case CAPACITY -> mode.get() != Mode.REPLAY && !training;
                    case SETTINGS -> mode.get() != Mode.REPLAY;
                    case INCIDENTS -> !blind.get();
                    default -> true;
                };
    }

    /** With those that have been found. */
    public List<Target> targets() {
        return monitor().map(running -> running.site().targets()).orElse(List.of());
    }

    /** One of the site's, or one that has been found. */
    public Optional<Target> target(String name) {
        return monitor()
                .flatMap(running -> running.site().target(name))
                .filter(target -> target.finder().isEmpty());
    }

    public Optional<HistoryReader> archive() {
        return feed.map(running -> running.history);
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

    public void repaint() {
        repaints.forEach(Runnable::run);
    }

    /** What is simulated is kept apart from what is real. */
    public Path dataFolder() {
        return mode.get() == Mode.SIMULATED ? home.data().resolve("simulated") : home.data();
    }

    /** Seconds since the collector last reported, once that is too long. The window asks on a timer of its own. */
    public OptionalLong staleFor() {
        long silence = (System.nanoTime() - newestArrived) / 1_000_000;
        return newest.isPresent() && silence > 2 * site.get().interval().toMillis() + 2000
                ? OptionalLong.of(silence / 1000)
                : OptionalLong.empty();
    }

    public void configure(Site newSite) {
        site.set(newSite);
        paused.set(false);
        monitor()
                .ifPresent(running -> Background.whenDone(
                        running.send(new Command.Configure(newSite)), done -> lookback.ask(), notice::set));
    }

    public void disconnect() {
        close();

        probes.runs.clear();
        warned.clear();
        newest = Optional.empty();
        training = false;
        paused.set(false);
        tape.set(Optional.empty());
        lookback.use(Optional.empty(), Optional.empty());
        site.set(Site.of(List.of(), backend.profiles()));
        mode.set(Mode.IDLE);
        compose();
        blind.set(false);
    }

    public Optional<Path> recording() {
        return feed.flatMap(Connected::recording);
    }

    /** @throws ConfigException when the file cannot be made */
    public void record(Path file) {
        feed.ifPresent(running -> running.record(file));
        repaint();
    }

    public void stopRecording() {
        feed.flatMap(Connected::stopRecording)
                .ifPresent(ending -> Background.whenDone(
                        ending,
                        done -> notice.set(done.warnings().stream().findFirst().orElse("Recorded as " + done.file())),
                        notice::set));
        repaint();
    }

    public void mark(Event event) {
        monitor()
                .ifPresent(running -> Background.whenDone(
                        running.send(new Command.Mark(event)),
                        done -> {
                            if (inThePast()) {
                                lookback.ask();
                            }
                        },
                        notice::set));
    }

    /** For a change that was meant, such as a longer system prompt. */
    public void acceptAsNormal(Incident incident) {
        incident.sources().forEach(source -> mark(new Event(now(), source, Event.Kind.ACCEPTED, "Accepted as normal")));
    }

    public void focusOn(String replica) {
        scope.set(Scope.replica(replica));
        page.set(Page.OVERVIEW);
    }

    @Override
    public void close() {
        generation++;
        leavings.forEach(Runnable::run);
        lookback.detach();
        snapshots = view -> {};
        feed.ifPresent(Connected::close);
        feed = Optional.empty();
    }

    /** Lets go of what it watched, and waits for a feed. The result tells whether this is still what it waits for. */
    BooleanSupplier expect(Mode newMode, boolean isTraining, boolean hideVerdict) {
        disconnect();
        training = isTraining;
        blind.set(hideVerdict);
        mode.set(newMode);
        page.set(offers(page.get()) ? page.get() : isTraining ? Page.TRAINING : Page.OVERVIEW);
        repaint();
        return unchanged();
    }

    /** Tells whether it still watches what it watches now. */
    BooleanSupplier unchanged() {
        int now = generation;
        return () -> now == generation;
    }

    void follow(Runner runner, Optional<SimulatedSource> simulator) {
        site.set(runner.site());
        BooleanSupplier current = unchanged();
        Executor whileCurrent = task -> Platform.runLater(() -> {
            if (current.getAsBoolean()) {
                task.run();
            }
        });
        if (!training) {
            var unusedWebhook = runner.events(WebhookSubscriber.of(
                    backend, why -> whileCurrent.execute(() -> notice.set(Text.capitalised(why) + "."))));
            var unusedAlerts = runner.events(
                    Subscriber.ofAlerts(alert -> whileCurrent.execute(() -> announcer.accept(alert.incident()))));
        }
        snapshots = runner.snapshots(Duration.ZERO, whileCurrent, this::receive);
        use(new Connected(runner, simulator), Optional.empty());
        snapshots.look(view());
        runner.start();
    }

    void show(Replay replay, String name) {
        site.set(replay.archive().site().withTargets(List.of()));
        notice.set(String.join("\n", replay.warnings()));
        use(new Connected(replay), Optional.of(replay.span()));
        page.set(Page.OVERVIEW);
        tape.set(Optional.of(new Tape(
                name, replay.span(), replay.incidents(), replay.archive().simulated())));
    }

    private void use(Connected newFeed, Optional<Span> recording) {
        feed = Optional.of(newFeed);
        lookback.use(Optional.of(newFeed.history), recording);
        probes.recall(newFeed.history, recording.map(Span::to).orElseGet(this::now));
    }

    public Optional<Feed> monitor() {
        return feed.flatMap(running -> running.runner);
    }

    View view() {
        return new View(scope.get(), lookback.range.get());
    }

    private void receive(Snapshot snapshot) {
        // By now any past that a Prometheus brings is in.
        if (newest.isEmpty()) {
            lookback.ask();
        }
        boolean alertsChanged = !snapshot.alerts().equals(alerts());
        newest = Optional.of(snapshot);
        newestArrived = System.nanoTime();
        if (!inThePast()
                && !scope.get().equals(Scope.FLEET)
                && snapshot.replicas().stream().noneMatch(replica -> replica.isIn(scope.get()))) {
            scope.set(Scope.FLEET);
        }
        snapshot.warnings().stream().filter(warned::add).forEach(notice::set);

        if (!inThePast() && !paused.get()) {
            compose();
        } else if (alertsChanged) {
            repaint();
        }
    }

    private void compose() {
        if (!paused.get()) {
            shown = lookback.compose(newest).map(this::veiled);
            repaint();
        }
    }

    /** @param inUtc whether to begin in UTC, without saving that as the preference */
    public void useZone(Times local, boolean inUtc) {
        localTimes = local;
        times = inUtc || utc.get() ? Times.UTC : local;
    }

    public Times times() {
        return times;
    }
}
