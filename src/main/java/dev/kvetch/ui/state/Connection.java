package dev.kvetch.ui.state;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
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
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;

/** What the console is watching: a feed of live or simulated targets, a recording, or nothing. */
public final class Connection implements AutoCloseable {
    public enum Mode {
        IDLE,
        LIVE,
        SIMULATED,
        REPLAY
    }

    /** Is told when a connection opens, changes or closes, on the window's thread. */
    public interface Listener {
        /** The mode has been chosen, and its data is on the way. */
        default void expected() {}

        /** @param recording present when there is no feed, and the history is a recording's */
        default void opened(HistoryReader history, Optional<OpenRecording> recording) {}

        default void received(Snapshot snapshot, Optional<Snapshot> previous) {}

        default void alerted(Incident incident) {}

        /** @param command has been carried out, and history shows it */
        default void done(Command command) {}

        /** No load may outlive this. */
        default void left() {}
    }

    private record Live(Runner runner, Feed.Snapshots snapshots, Optional<SimulatedSource> simulator) {}

    /** Whether a recording is being read. */
    public final BooleanProperty opening = new SimpleBooleanProperty();

    /** While a drill hides the verdict. */
    public final BooleanProperty blind = new SimpleBooleanProperty();

    private final ReadOnlyObjectWrapper<Mode> mode = new ReadOnlyObjectWrapper<>(Mode.IDLE);
    private final ReadOnlyObjectWrapper<Site> site;
    private final ReadOnlyObjectWrapper<Optional<OpenRecording>> recording =
            new ReadOnlyObjectWrapper<>(Optional.empty());
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private final Set<String> warned = new HashSet<>();
    private final FeedFactory feeds;
    private final Notices notices;
    private final Background background;
    private Optional<Live> live = Optional.empty();
    private Optional<Replay> replay = Optional.empty();
    private Optional<Snapshot> newest = Optional.empty();
    private long newestArrived = System.nanoTime();
    private boolean training;

    /** Counts connections, so that a late answer from an earlier one is dropped. */
    private int generation;

    Connection(FeedFactory feeds, Notices notices, Background background) {
        this.feeds = feeds;
        this.notices = notices;
        this.background = background;
        this.site = new ReadOnlyObjectWrapper<>(Site.of(List.of(), feeds.profiles()));
    }

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    public void onLeave(Runnable action) {
        listen(new Listener() {
            @Override
            public void left() {
                action.run();
            }
        });
    }

    public Profiles profiles() {
        return feeds.profiles();
    }

    public Jobs jobs() {
        return feeds.jobs();
    }

    public ReadOnlyObjectProperty<Mode> mode() {
        return mode.getReadOnlyProperty();
    }

    public boolean is(Mode wanted) {
        return mode.get() == wanted;
    }

    /** As the user gave it, without the targets that have been found. */
    public ReadOnlyObjectProperty<Site> site() {
        return site.getReadOnlyProperty();
    }

    public ReadOnlyObjectProperty<Optional<OpenRecording>> recording() {
        return recording.getReadOnlyProperty();
    }

    /** While it is, nothing may be sent to a real address. */
    public boolean training() {
        return training;
    }

    public Optional<Feed> feed() {
        return live.map(Live::runner);
    }

    public Optional<SimulatedSource> simulator() {
        return live.flatMap(Live::simulator);
    }

    public Optional<HistoryReader> history() {
        return feed().flatMap(Feed::history).or(() -> replay.map(Replay::history));
    }

    /** The present, whatever is shown. */
    public Optional<Snapshot> newest() {
        return newest.map(this::forUser);
    }

    public AlertState alerts() {
        return newest.map(Snapshot::alerts).orElse(AlertState.NONE);
    }

    /** The present, which in training is the simulator's. */
    public long now() {
        return feed().map(Feed::now).orElseGet(System::currentTimeMillis);
    }

    /** With those that have been found. */
    public List<Target> targets() {
        return feed().map(feed -> feed.site().targets()).orElse(List.of());
    }

    /** A server of the site, or one that has been found. */
    public Optional<Target> target(String name) {
        return feed().flatMap(feed -> feed.site().target(name))
                .filter(target -> target.discovery().isEmpty());
    }

    /** Seconds since the feed last reported, once that is too long. The window asks on a timer of its own. */
    public OptionalLong staleFor() {
        long silence = (System.nanoTime() - newestArrived) / 1_000_000;
        return newest.isPresent() && silence > 2 * site.get().interval().toMillis() + 2000
                ? OptionalLong.of(silence / 1000)
                : OptionalLong.empty();
    }

    /** Does nothing without a feed. */
    public void send(Command command) {
        feed().ifPresent(feed -> background.whenDone(
                feed.send(command), unused -> listeners.forEach(listener -> listener.done(command)), notices::show));
    }

    public void configure(Site newSite) {
        site.set(newSite);
        send(new Command.Configure(newSite));
    }

    public void mark(String source, Event.Kind kind, String text) {
        send(new Command.Mark(new Event(now(), source, kind, text)));
    }

    public void disconnect() {
        close();
        warned.clear();
        training = false;
        recording.set(Optional.empty());
        site.set(Site.of(List.of(), feeds.profiles()));
        mode.set(Mode.IDLE);
        blind.set(false);
    }

    @Override
    public void close() {
        generation++;
        newest = Optional.empty();
        listeners.forEach(Listener::left);
        feed().ifPresent(Feed::close);
        replay.ifPresent(Replay::close);
        live = Optional.empty();
        replay = Optional.empty();
    }

    /** During a drill, without the verdict. */
    Snapshot forUser(Snapshot snapshot) {
        return blind.get() ? snapshot.withoutVerdicts() : snapshot;
    }

    Optional<Runner> runner() {
        return live.map(Live::runner);
    }

    void look(View view) {
        live.ifPresent(running -> running.snapshots().look(view));
    }

    /** Lets go of what it watched, and waits for a feed. The result tells whether this is still what it waits for. */
    BooleanSupplier expect(Mode newMode, boolean isTraining, boolean hideVerdict) {
        disconnect();
        training = isTraining;
        blind.set(hideVerdict);
        mode.set(newMode);
        listeners.forEach(Listener::expected);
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
        Executor whileCurrent = task -> background.window().execute(() -> {
            if (current.getAsBoolean()) {
                task.run();
            }
        });
        if (!training) {
            var unusedWebhook = runner.events(
                    WebhookSubscriber.of(feeds, why -> whileCurrent.execute(() -> notices.showFailure(why))));
            var unusedAlerts = runner.events(Subscriber.ofAlerts(alert ->
                    whileCurrent.execute(() -> listeners.forEach(listener -> listener.alerted(alert.incident())))));
        }
        live = Optional.of(new Live(runner, runner.snapshots(Duration.ZERO, whileCurrent, this::receive), simulator));
        listeners.forEach(listener -> listener.opened(runner.history().orElseThrow(), Optional.empty()));
        runner.start();
    }

    void show(Replay opened, String name) {
        site.set(opened.history().site().withTargets(List.of()));
        notices.show(String.join("\n", opened.warnings()));
        replay = Optional.of(opened);
        Optional<OpenRecording> shown = Optional.of(new OpenRecording(
                name, opened.span(), opened.incidents(), opened.history().simulated()));
        listeners.forEach(listener -> listener.opened(opened.history(), shown));
        recording.set(shown);
    }

    private void receive(Snapshot snapshot) {
        Optional<Snapshot> previous = newest;
        newest = Optional.of(snapshot);
        newestArrived = System.nanoTime();
        snapshot.warnings().stream().filter(warned::add).forEach(notices::show);
        listeners.forEach(listener -> listener.received(snapshot, previous));
    }
}
