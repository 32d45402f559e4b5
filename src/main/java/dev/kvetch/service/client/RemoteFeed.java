package dev.kvetch.service.client;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.SavedAlerts;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.run.SnapshotMailbox;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.api.FleetV1;
import dev.kvetch.service.api.LiveV1;
import dev.kvetch.service.api.ScopeV1;
import dev.kvetch.service.api.ServedSiteV1;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A service's pipeline as a feed. It has one consumer of snapshots. When the service is lost, it tries again until it is closed. */
public final class RemoteFeed implements Feed {
    private static final long RETRY_MILLIS = 1000;
    /** The service answers every 5 s at the latest. The first snapshot of a large fleet needs time on a slow line. */
    private static final Duration TIMEOUT = Duration.ofSeconds(12);

    private static final Duration FIRST_TIMEOUT = Duration.ofSeconds(60);

    private record Reader(Duration every, SnapshotMailbox mailbox) {}

    private final ServiceClient client;
    private final ActionsV1.About about;
    private final RemoteHistory history;
    private final String id = UUID.randomUUID().toString();
    private final List<Subscriber> subscribers = new CopyOnWriteArrayList<>();

    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile Optional<Reader> reader = Optional.empty();
    private volatile Optional<Snapshot> newest = Optional.empty();
    private volatile Optional<String> lost = Optional.empty();
    private volatile Site site;
    /** What the service's clock is ahead of this machine's. */
    private volatile long clockOffset;

    private Optional<View> view = Optional.empty();
    private Optional<okhttp3.Call> asking = Optional.empty();
    private int viewChanges;
    private long lastAnswer;

    /** Blocks until the service has said what it watches. The feed closes the client. */
    public RemoteFeed(ServiceClient client) throws IOException {
        this.client = client;
        about = client.about();
        site = about.site().toModel();
        clockOffset = about.now() - System.currentTimeMillis();
        history = new RemoteHistory(client, () -> site.slo());
    }

    public ServiceClient client() {
        return client;
    }

    /** Whether its token lets it acknowledge, silence and write notes. */
    public boolean mayAct() {
        return about.mayAct();
    }

    public boolean maySendLoad() {
        return about.maySendLoad();
    }

    @Override
    public void start() {
        new DaemonThreads("kvetch-attach").newThread(this::follow).start();
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public long now() {
        return System.currentTimeMillis() + clockOffset;
    }

    @Override
    public Optional<String> lost() {
        return lost;
    }

    @Override
    public Optional<RemoteHistory> history() {
        return Optional.of(history);
    }

    @Override
    public CompletableFuture<Void> send(Command command) {
        return client.async(() -> {
            RemoteCommands.send(command, client);
            return null;
        });
    }

    /** Only alerts that page cross the wire. The subscriber gets them on the thread that reads the service. */
    @Override
    public Subscription events(Subscriber subscriber) {
        subscribers.add(subscriber);
        return () -> {
            subscribers.remove(subscriber);
            return CompletableFuture.completedFuture(null);
        };
    }

    @Override
    public Snapshots snapshots(Duration every, Executor deliverOn, Consumer<Snapshot> consumer) {
        reader = Optional.of(new Reader(every, new SnapshotMailbox(every, deliverOn, consumer)));
        return new Snapshots() {
            @Override
            public void look(View wanted) {
                changeView(wanted);
            }

            @Override
            public void cancel() {
                reader = Optional.empty();
            }
        };
    }

    @Override
    public CompletableFuture<Snapshot> snapshot() {
        return client.async(this::latest);
    }

    /** Blocks while the service makes one, in full. */
    public Snapshot latest() throws IOException {
        List<byte[]> lines = client.lines(client.call("snapshot", Optional.empty(), FIRST_TIMEOUT));
        return client.parse(lines.get(0), FleetV1.class).toModel(Optional.empty(), site.slo());
    }

    @Override
    public synchronized void close() {
        closed.countDown();
        asking.ifPresent(okhttp3.Call::cancel);
        // The service would find out by itself, and until then count this console against its limit.
        var unused = client.async(() -> client.bytes(client.call(
                        "live/" + id + "/leave",
                        Optional.of(new ActionsV1.Signed(client.user(), "")),
                        Duration.ofSeconds(1))))
                .completeOnTimeout(new byte[0], 300, TimeUnit.MILLISECONDS)
                .exceptionally(outOfReach -> new byte[0])
                .join();
        client.close();
    }

    private synchronized void changeView(View wanted) {
        if (!view.equals(Optional.of(wanted))) {
            view = Optional.of(wanted);
            viewChanges++;
            asking.ifPresent(okhttp3.Call::cancel);
        }
    }

    private synchronized okhttp3.Call nextQuestion() {
        LiveV1.Question question = new LiveV1.Question(
                id,
                lastAnswer,
                view.map(wanted -> ScopeV1.from(wanted.scope())),
                view.map(wanted -> wanted.range().toMillis()).orElse(0L),
                reader.map(Reader::every).orElse(Duration.ZERO).toMillis());
        asking = Optional.of(client.call("live", Optional.of(question), lastAnswer == 0 ? FIRST_TIMEOUT : TIMEOUT));
        return asking.orElseThrow();
    }

    private synchronized int viewChanges() {
        return viewChanges;
    }

    private void follow() {
        try {
            while (closed.getCount() > 0) {
                int asked = viewChanges();
                try {
                    List<byte[]> lines = client.lines(nextQuestion());
                    lost = Optional.empty();
                    if (!lines.isEmpty()) {
                        take(
                                client.parse(lines.get(0), LiveV1.Answer.class),
                                client.parse(lines.get(1), FleetV1.class));
                    }
                } catch (IOException | RuntimeException failed) {
                    // A change of view cancels the question, and is no failure.
                    if (asked == viewChanges()) {
                        lost = Optional.of(
                                failed instanceof IOException
                                        ? String.valueOf(failed.getMessage())
                                        : "the service's answer could not be read");
                        lastAnswer = 0;
                        var unused = closed.await(RETRY_MILLIS, TimeUnit.MILLISECONDS);
                    }
                }
            }
        } catch (InterruptedException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private void take(LiveV1.Answer answer, FleetV1 fleet) {
        clockOffset = answer.now() - System.currentTimeMillis();
        site = answer.site().map(ServedSiteV1::toModel).orElse(site);
        Optional<Snapshot> before = newest.filter(last -> !answer.whole());
        Snapshot whole = fleet.toModel(before, site.slo());
        Snapshot now = answer.focus()
                .map(focus -> focus.on(whole, before.flatMap(Snapshot::focus)))
                .orElse(whole);
        now.focus().ifPresent(focus -> Readings.prepare(focus.trend()));
        newest = Optional.of(now);
        lastAnswer = answer.number();

        if (now.focus().isPresent() || viewChanges() == 0) {
            reader.ifPresent(known -> known.mailbox().put(now));
        }
        PipelineEvent paged = new PipelineEvent.Alerted(
                site,
                now.openIncidents().stream()
                        .filter(incident -> answer.paged().contains(incident.key()))
                        .map(incident -> new Alert(
                                Alert.Kind.OPENED,
                                now.time(),
                                incident,
                                now.alerts().modelsOf(incident)))
                        .toList(),
                now.openIncidents(),
                SavedAlerts.NONE);
        subscribers.stream()
                .filter(subscriber -> subscriber.wants(paged))
                .forEach(subscriber -> subscriber.accept(paged));
    }
}
