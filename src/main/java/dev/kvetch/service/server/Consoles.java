package dev.kvetch.service.server;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.run.Worker;
import dev.kvetch.service.api.FleetV1;
import dev.kvetch.service.api.FocusV1;
import dev.kvetch.service.api.LiveV1;
import dev.kvetch.service.api.ServedSiteV1;
import dev.kvetch.service.api.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import okio.ByteString;

/**
 * The attached consoles. Each asks for the next snapshot once it has read the last, and gets what differs from that. So
 * one that is slow skips snapshots, and nothing queues up for it.
 */
final class Consoles {
    static final int MOST = 20;

    /** A question gets an empty answer after this long, so that a console can tell a quiet service from a dead line. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private static final long FORGOTTEN_AFTER_NANOS = Duration.ofSeconds(20).toNanos();
    private static final Duration LONGEST_RANGE = Duration.ofDays(31);
    private static final int MOST_PAGED = 50;

    private record Sent(long number, Snapshot snapshot, Site site) {}

    private record Packed(Optional<Snapshot> before, Snapshot now, ByteString bytes) {}

    private final Feed feed;
    /** All but the count belongs to this thread. */
    private final Worker worker;

    private final Map<String, Attached> byId = new ConcurrentHashMap<>();
    private Optional<Packed> lastPacked = Optional.empty();
    private long answers;

    Consoles(Feed feed, Worker worker) {
        this.feed = feed;
        this.worker = worker;
        var unusedAlerts = feed.events(Subscriber.ofAlerts(
                alert -> worker.execute(() -> byId.values().forEach(console -> console.paged(alert)))));
        var unusedTimer = worker.every(LONGEST_WAIT, LONGEST_WAIT, this::forgetSilent);
    }

    int count() {
        return byId.size();
    }

    List<Route> routes() {
        return List.of(
                Route.post("live", Right.READ, call -> {
                    LiveV1.Question question = call.read(LiveV1.Question.class);
                    return CompletableFuture.completedFuture(question)
                            .thenComposeAsync(asked -> attached(asked).ask(asked), worker);
                }),
                Route.get(
                        "snapshot",
                        Right.READ,
                        call -> feed.snapshot()
                                .thenApplyAsync(
                                        now -> Route.Reply.packed(Wire.packed(FleetV1.from(now, Optional.empty()))),
                                        worker)),
                Route.post(
                        "live/*/leave",
                        Right.READ,
                        call -> CompletableFuture.supplyAsync(
                                () -> {
                                    Optional.ofNullable(byId.remove(call.id())).ifPresent(Attached::leave);
                                    return Route.Reply.nothing();
                                },
                                worker)));
    }

    private Attached attached(LiveV1.Question question) {
        if (question.view()
                .filter(view -> view.range().isNegative() || view.range().compareTo(LONGEST_RANGE) > 0)
                .isPresent()) {
            throw new Refusal(400, "a chart reaches back 31 days at most");
        }
        if (!byId.containsKey(question.console()) && byId.size() >= MOST) {
            throw new Refusal(503, "the service has " + MOST + " consoles already, which is its limit");
        }
        return byId.computeIfAbsent(question.console(), id -> new Attached(Duration.ofMillis(question.every())));
    }

    private void forgetSilent() {
        byId.values().removeIf(console -> {
            boolean silent = System.nanoTime() - console.askedAt > FORGOTTEN_AFTER_NANOS;
            if (silent) {
                console.leave();
            }
            return silent;
        });
        lastPacked = lastPacked.filter(any -> !byId.isEmpty());
    }

    /** The snapshots of one round differ only in their views, and share the list of replicas. */
    private ByteString packed(Snapshot now, Optional<Snapshot> before) {
        BiPredicate<Snapshot, Snapshot> sameRound =
                (one, other) -> !one.replicas().isEmpty() && isSame(one.replicas(), other.replicas());
        lastPacked = lastPacked
                .filter(last -> sameRound.test(last.now(), now)
                        && last.before().isPresent() == before.isPresent()
                        && (before.isEmpty() || sameRound.test(last.before().orElseThrow(), before.get())))
                .or(() -> Optional.of(new Packed(before, now, ByteString.of(Wire.packed(FleetV1.from(now, before))))));
        return lastPacked.orElseThrow().bytes();
    }

    @SuppressWarnings("ReferenceEquality") // Equal lists of another round would hold other frames.
    private static boolean isSame(Object one, Object other) {
        return one == other;
    }

    private final class Attached {
        private final Feed.Snapshots snapshots;
        private final List<String> paged = new ArrayList<>();
        private Optional<View> view = Optional.empty();
        private Optional<Snapshot> unsent = Optional.empty();
        /** The last answer that it has read, and the last that went out. A change of view can cut that one off. */
        private Optional<Sent> read = Optional.empty();

        private Optional<Sent> sent = Optional.empty();
        private CompletableFuture<Route.Reply> waiting = CompletableFuture.completedFuture(Route.Reply.nothing());
        private long askedAt;

        Attached(Duration every) {
            snapshots = feed.snapshots(every, worker, this::offer);
        }

        CompletableFuture<Route.Reply> ask(LiveV1.Question question) {
            askedAt = System.nanoTime();
            waiting.complete(Route.Reply.nothing());
            CompletableFuture<Route.Reply> asked = new CompletableFuture<>();
            waiting = asked;
            worker.after(LONGEST_WAIT, () -> asked.complete(Route.Reply.nothing()));
            boolean missedOne =
                    sent.filter(last -> last.number() != question.after()).isPresent();
            read = Stream.of(sent, read)
                    .flatMap(Optional::stream)
                    .filter(one -> one.number() == question.after())
                    .findFirst();
            unsent = unsent.or(() -> sent.filter(last -> missedOne).map(Sent::snapshot));
            if (!question.view().equals(view) && question.view().isPresent()) {
                view = question.view();
                snapshots.look(view.get());
            } else if (view.isEmpty() && read.isEmpty() && unsent.isEmpty()) {
                var unused = feed.snapshot().thenAcceptAsync(this::offer, worker);
            }
            answer();
            return asked;
        }

        void paged(Alert alert) {
            if (alert.kind().pages() && paged.size() < MOST_PAGED) {
                paged.add(alert.incident().key());
            }
        }

        void leave() {
            snapshots.cancel();
            waiting.complete(Route.Reply.nothing());
        }

        private void offer(Snapshot snapshot) {
            unsent = Optional.of(snapshot);
            answer();
        }

        private void answer() {
            Snapshot now = unsent.filter(ready -> ready.focus()
                            .map(focus -> new View(focus.scope(), focus.span().length()))
                            .equals(view))
                    .orElse(null);
            if (now == null || waiting.isDone()) {
                return;
            }
            Site site = feed.site();
            Optional<Snapshot> before = read.map(Sent::snapshot);
            LiveV1.Answer own = new LiveV1.Answer(
                    ++answers,
                    read.isEmpty(),
                    feed.now(),
                    read.filter(last -> last.site().equals(site)).isPresent()
                            ? Optional.empty()
                            : Optional.of(ServedSiteV1.from(site)),
                    now.focus().map(focus -> FocusV1.from(focus, before.flatMap(Snapshot::focus))),
                    List.copyOf(paged));
            sent = Optional.of(new Sent(answers, now, site));
            unsent = Optional.empty();
            paged.clear();
            waiting.complete(
                    Route.Reply.packed(Wire.packed(own), packed(now, before).toByteArray()));
        }
    }
}
