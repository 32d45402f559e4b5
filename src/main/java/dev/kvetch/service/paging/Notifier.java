package dev.kvetch.service.paging;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.incident.SavedState;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.net.Http;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.runtime.run.ThreadWorker;
import dev.kvetch.runtime.run.Worker;
import dev.kvetch.storage.state.StateFile;
import dev.kvetch.storage.state.StateStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts each alert into the outbox of every receiver that is to get it, and stores the outboxes together with the
 * incidents and silences. Nothing is sent before it has been stored, so a restart at any moment loses no page.
 */
public final class Notifier implements Subscriber, Receivers {
    /** While only their figures move, open incidents are stored this often. */
    private static final long SAVED_EVERY_MILLIS = 10_000;
    /** After a receiver has failed for this long, the dead-man's switch is the only way left to tell anybody. */
    private static final long HEARTBEAT_HELD_AFTER_MILLIS = 600_000;
    /** What waits for a receiver that the site no longer has is kept this long, in case it comes back. */
    private static final long UNCLAIMED_KEPT_MILLIS = 86_400_000;

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final StateStore store;
    private final Worker.Factory workers;
    private final Sender.Wiring wiring;
    private final HeartbeatSender heartbeat;
    private final Map<List<String>, MessageQueue> unclaimed = new LinkedHashMap<>();

    private volatile List<Sender> senders = List.of();
    private volatile boolean holdsHeartbeat;
    private Site site;
    private SavedAlerts alerts;
    private long savedAt;
    private boolean unsaved;
    private boolean finished;

    public Notifier(
            Site site, StateStore store, Transport transport, Worker.Factory workers, LongSupplier clock, Times times) {
        this.site = site;
        this.store = store;
        this.workers = workers;
        this.wiring = new Sender.Wiring(transport, clock, times, this::progressed);
        this.heartbeat = new HeartbeatSender(transport, () -> workers.start("kvetch-heartbeat"));
        this.alerts = store.found().alerts();
        store.found()
                .outboxes()
                .forEach(outbox -> unclaimed.put(List.of(outbox.receiver(), outbox.kind()), new MessageQueue(outbox)));
        configure(site);
    }

    /**
     * Pages for a runner that has yet to start, and lets it go on from where its site was last watched.
     *
     * @param folder holds the state; empty to keep none
     */
    public static Notifier of(Runner runner, Optional<Path> folder, Http http, Times times) {
        Site site = runner.site();
        StateStore store = folder.<StateStore>map(
                        there -> new StateFile(there, site.name(), origins(site), IncidentWording::sentences))
                .orElse(StateStore.NONE);
        return new Notifier(site, store, Transport.over(http), ThreadWorker::new, System::currentTimeMillis, times)
                .follow(runner);
    }

    /** What waits from the last run goes out at once. */
    public Notifier follow(Runner runner) {
        runner.resume(alerts);
        var unused = runner.events(this);
        senders.forEach(Sender::wake);
        return this;
    }

    @Override
    public boolean wants(PipelineEvent event) {
        return event instanceof PipelineEvent.Alerted;
    }

    @Override
    public boolean stores() {
        return true;
    }

    @Override
    public String name() {
        return "Paging";
    }

    @Override
    public synchronized void accept(PipelineEvent event) {
        PipelineEvent.Alerted alerted = (PipelineEvent.Alerted) event;
        long now = alerted.saved().time();
        if (!alerted.site().receivers().equals(site.receivers())
                || !alerted.site().name().equals(site.name())) {
            configure(alerted.site());
        }
        site = alerted.site();
        for (Alert alert : alerted.due()) {
            senders.forEach(sender -> sender.offer(alert));
            unclaimed.values().forEach(queue -> queue.followUp(alert));
        }
        boolean caughtUp = catchUp(alerted);
        boolean due = caughtUp
                || !alerted.due().isEmpty()
                || !outline(alerted.saved()).equals(outline(alerts))
                || (!alerts.open().isEmpty() && Math.abs(now - savedAt) >= SAVED_EVERY_MILLIS);
        alerts = alerted.saved();
        if (unsaved || due) {
            save();
        }
        Map<String, Incident> open =
                alerted.incidents().stream().collect(Collectors.toMap(Incident::key, one -> one, (one, other) -> one));
        for (Sender sender : senders) {
            sender.wake();
            sender.remind(open);
        }
        holdsHeartbeat = site.paging().heartbeat().isPresent()
                && statuses().stream()
                        .anyMatch(status -> status.failure().isPresent()
                                && now - status.oldestWaiting().orElse(now) > HEARTBEAT_HELD_AFTER_MILLIS);
        if (!holdsHeartbeat) {
            heartbeat.beatIfDue(site.paging().heartbeat(), now);
        }
    }

    @Override
    public List<String> warnings() {
        Stream<String> held = Stream.of(
                        "The heartbeat is held back, because a page has not got through for ten minutes.")
                .filter(text -> holdsHeartbeat);
        return Stream.of(
                        senders.stream().flatMap(Sender::warnings),
                        heartbeat.warnings(),
                        held,
                        store.warnings().stream())
                .flatMap(Function.identity())
                .toList();
    }

    @Override
    public void finish() {
        long end = System.nanoTime() + GRACE.toNanos();
        heartbeat.stop();
        senders.forEach(sender -> sender.stop(Duration.ofNanos(Math.max(0, end - System.nanoTime()))));
        synchronized (this) {
            save();
            finished = true;
            store.close();
        }
    }

    @Override
    public CompletableFuture<List<ReceiverStatus>> status() {
        return CompletableFuture.completedFuture(statuses());
    }

    @Override
    public CompletableFuture<List<ReceiverStatus.Tested>> test(Optional<String> name, String by) {
        List<Sender> all = senders;
        List<String> names =
                all.stream().map(sender -> sender.receiver().name()).toList();
        if (all.isEmpty() || name.filter(one -> !names.contains(one)).isPresent()) {
            return CompletableFuture.failedFuture(new ConfigException(
                    all.isEmpty()
                            ? "there is no receiver; add one under notify in the site, or with --notify"
                            : Spelling.unknown(name.orElseThrow(), "receiver", names)));
        }
        List<CompletableFuture<ReceiverStatus.Tested>> tests = all.stream()
                .filter(sender ->
                        name.isEmpty() || name.get().equals(sender.receiver().name()))
                .map(sender -> sender.test(by))
                .toList();
        return CompletableFuture.allOf(tests.toArray(CompletableFuture[]::new))
                .thenApply(done -> tests.stream().map(CompletableFuture::join).toList());
    }

    public List<ReceiverStatus> statuses() {
        return senders.stream().map(Sender::status).toList();
    }

    public OptionalLong lastHeartbeat() {
        return heartbeat.lastDelivered();
    }

    /** A receiver keeps its outbox for as long as its name and its kind stay, so a page that waits follows a corrected URL. */
    private void configure(Site newSite) {
        Map<List<String>, Sender> known = new HashMap<>();
        senders.forEach(sender -> known.put(keyOf(sender.receiver()), sender));
        List<Sender> wanted = new ArrayList<>();
        for (Receiver receiver : newSite.receivers()) {
            List<String> key = keyOf(receiver);
            Sender sender = Optional.ofNullable(known.remove(key))
                    .orElseGet(() -> new Sender(
                            receiver,
                            newSite.name(),
                            Optional.ofNullable(unclaimed.remove(key))
                                    .orElseGet(() -> new MessageQueue(
                                            new Outbox(key.get(0), key.get(1), List.of(), Map.of(), 0))),
                            wiring,
                            workers.start("kvetch-pages")));
            sender.configure(receiver, newSite.name());
            wanted.add(sender);
        }
        known.forEach((key, gone) -> {
            gone.stop(Duration.ZERO);
            unclaimed.put(key, gone.queue);
        });
        senders = List.copyOf(wanted);
    }

    /** A receiver that was added during an incident, or whose model the incident has spread to, hears of it too. */
    private boolean catchUp(PipelineEvent.Alerted alerted) {
        AlertState state = alerted.saved().state();
        boolean any = false;
        for (Incident incident : alerted.incidents()) {
            if (alerted.saved().raised().containsKey(incident.key())
                    && state.needsAttention(incident)
                    && !incident.isUnconfirmed()) {
                for (Sender sender : senders) {
                    if (sender.receiver().kind() != Receiver.Kind.NEWS_WEBHOOK && !sender.queue.knows(incident)) {
                        sender.offer(new Alert(
                                Alert.Kind.OPENED, alerted.saved().time(), incident, state.modelsOf(incident)));
                        any |= sender.queue.knows(incident);
                    }
                }
            }
        }
        return any;
    }

    /** A long outbox is stored once a round while it drains, and not after each message. */
    private synchronized void progressed(boolean drained) {
        unsaved = true;
        if (drained && !finished) {
            save();
        }
    }

    private void save() {
        unsaved = false;
        savedAt = alerts.time();
        unclaimed
                .values()
                .removeIf(queue -> queue.first()
                        .filter(oldest -> savedAt - oldest.alert().time() > UNCLAIMED_KEPT_MILLIS)
                        .isPresent());
        store.save(new SavedState(
                site.name(),
                origins(site),
                alerts,
                Stream.concat(senders.stream().map(sender -> sender.queue), unclaimed.values().stream())
                        .map(MessageQueue::saved)
                        .filter(outbox -> !outbox.isEmpty())
                        .toList()));
    }

    /** All that must be stored at once when it changes. */
    private static List<Object> outline(SavedAlerts saved) {
        return List.of(
                saved.state(),
                saved.open().stream()
                        .map(incident -> List.of(
                                incident.key(),
                                incident.verdicts(),
                                incident.details().responses()))
                        .toList());
    }

    private static List<String> keyOf(Receiver receiver) {
        return List.of(
                receiver.name(),
                receiver.kind() == Receiver.Kind.NEWS_WEBHOOK
                        ? "news"
                        : receiver.kind().id());
    }

    private static Set<String> origins(Site site) {
        return site.targets().stream().map(Target::originDigest).collect(Collectors.toSet());
    }
}
