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
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.client.RemoteJobs;
import dev.kvetch.service.client.RemoteReceivers;
import dev.kvetch.service.export.SpanExport;
import dev.kvetch.service.paging.Receivers;
import dev.kvetch.training.fleet.SimulatedSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/** What the console is watching: a feed of live or simulated targets, a recording, or nothing. */
public final class Connection implements AutoCloseable {
    public enum Mode {
        IDLE,
        LIVE,
        /** A service watches and pages, and this console shows what it sees. */
        ATTACHED,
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

    /** @param receivers empty in training, which pages nobody */
    private record Live(
            Feed feed,
            Feed.Snapshots snapshots,
            Jobs jobs,
            SpanExport export,
            Optional<Receivers> receivers,
            Optional<SimulatedSource> simulator) {}

    /** Signs acknowledgements, silences and notes. */
    public final StringProperty user = new SimpleStringProperty(System.getProperty("user.name", "somebody"));

    /** Whether a recording is being read. */
    public final BooleanProperty opening = new SimpleBooleanProperty();

    /** While a drill hides the verdict. */
    public final BooleanProperty blind = new SimpleBooleanProperty();

    private final ReadOnlyObjectWrapper<Mode> mode = new ReadOnlyObjectWrapper<>(Mode.IDLE);
    private final ReadOnlyObjectWrapper<Site> site;
    private final ReadOnlyObjectWrapper<Optional<OpenRecording>> recording =
            new ReadOnlyObjectWrapper<>(Optional.empty());
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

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
        return live.map(Live::jobs).orElseGet(feeds::jobs);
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
        return live.map(Live::feed);
    }

    /** The service that it is attached to. */
    public Optional<RemoteFeed> service() {
        return feed().filter(RemoteFeed.class::isInstance).map(RemoteFeed.class::cast);
    }

    public Optional<Receivers> receivers() {
        return live.flatMap(Live::receivers);
    }

    /** Whether it may acknowledge, silence and write notes. A token for reading may not. */
    public boolean mayAct() {
        return feed().isPresent() && service().map(RemoteFeed::mayAct).orElse(true);
    }

    /** Why it may send no probe and no sweep, if it may not. */
    public Optional<String> whyNoLoad() {
        return service()
                .filter(service -> !service.maySendLoad())
                .map(service ->
                        "The service sends probes and sweeps only for a console that has its token for acting.");
    }

    public Optional<SimulatedSource> simulator() {
        return live.flatMap(Live::simulator);
    }

    public Optional<HistoryReader> history() {
        return feed().<HistoryReader>flatMap(Feed::history).or(() -> replay.map(Replay::history));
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
        boolean lost = feed().flatMap(Feed::lost).isPresent();
        return newest.isPresent()
                        && (lost || silence > 2 * site.get().interval().toMillis() + 2000)
                ? OptionalLong.of(silence / 1000)
                : OptionalLong.empty();
    }

    /** Does nothing without a feed. */
    public void send(Command command) {
        feed().ifPresent(feed -> background.whenDone(
                feed.send(command),
                unused -> listeners.forEach(listener -> listener.done(command)),
                notices::showFailure));
    }

    public void configure(Site newSite) {
        site.set(newSite);
        send(new Command.Configure(newSite));
    }

    public void mark(String source, Event.Kind kind, String text) {
        send(new Command.Mark(new Event(now(), source, kind, text, user.get())));
    }

    public void disconnect() {
        close();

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

    /** Empty when it is attached, since the scrapes stay with the service. */
    Optional<Runner> runner() {
        return feed().filter(Runner.class::isInstance).map(Runner.class::cast);
    }

    Optional<SpanExport> export() {
        return live.map(Live::export).or(() -> replay.map(opened -> SpanExport.of(opened.history())));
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

    void follow(Runner runner, Optional<Receivers> receivers, Optional<SimulatedSource> simulator) {
        follow(runner, feeds.jobs(), SpanExport.of(runner.history().orElseThrow()), receivers, simulator);
    }

    void follow(RemoteFeed service) {
        user.set(service.client().user());
        follow(
                service,
                new RemoteJobs(service.client(), feeds.jobs()),
                service.history().orElseThrow(),
                Optional.of(new RemoteReceivers(service.client())),
                Optional.empty());
    }

    private void follow(
            Feed feed,
            Jobs jobs,
            SpanExport export,
            Optional<Receivers> receivers,
            Optional<SimulatedSource> simulator) {
        site.set(feed.site());
        BooleanSupplier current = unchanged();
        Executor whileCurrent = task -> background.window().execute(() -> {
            if (current.getAsBoolean()) {
                task.run();
            }
        });
        if (!training) {
            var unusedAlerts = feed.events(Subscriber.ofAlerts(alert -> {
                if (alert.kind().pages()) {
                    whileCurrent.execute(() -> listeners.forEach(listener -> listener.alerted(alert.incident())));
                }
            }));
        }
        live = Optional.of(new Live(
                feed, feed.snapshots(Duration.ZERO, whileCurrent, this::receive), jobs, export, receivers, simulator));
        listeners.forEach(listener -> listener.opened(feed.history().orElseThrow(), Optional.empty()));
        feed.start();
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
        // A service's site changes as it is reloaded. Its found targets come and go all the time, and are asked of the
        // feed.
        service()
                .map(RemoteFeed::site)
                .filter(served ->
                        !served.withTargets(List.of()).equals(site.get().withTargets(List.of())))
                .ifPresent(site::set);
        listeners.forEach(listener -> listener.received(snapshot, previous));
    }
}
