package dev.kvetch.service.paging;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.model.status.Standing;
import dev.kvetch.net.Webhook;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.view.AlertView;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.run.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Delivers one receiver's outbox in order, on a thread of its own, so that a receiver that hangs delays no other. */
final class Sender {
    private static final long FIRST_PAUSE_MILLIS = 1000;
    private static final long LONGEST_PAUSE_MILLIS = 30_000;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);
    /** An Alertmanager that restarts loses its alerts, and would then tell nobody of their end. */
    private static final long RESOLVED_REPEATED_MILLIS = 300_000;

    /** @param onProgress is told whenever the outbox has changed, and whether it is empty now */
    record Wiring(Transport transport, LongSupplier clock, Times times, Consumer<Boolean> onProgress) {}

    final MessageQueue queue;

    private final Wiring wiring;
    private final Worker worker;
    private final Protocol protocol;
    private final List<Outbox.Message> justResolved = new ArrayList<>();
    private final AtomicBoolean reminding = new AtomicBoolean();
    private volatile Receiver receiver;
    private volatile String site;
    private volatile Tally tally = new Tally(0, 0, 0, OptionalLong.empty(), Optional.empty());
    private volatile boolean stopped;
    /** Its own back-off and pace, which a restart or a corrected URL ends. */
    private volatile long restsUntil;

    private int failuresInARow;
    /** Counts the wake-ups that were asked for, so that only the last one counts. */
    private long alarm;

    private long reminded = Long.MIN_VALUE / 2;

    private record Tally(
            long delivered,
            long failedTries,
            long refused,
            OptionalLong lastDelivered,
            Optional<Webhook.Failure> failure) {}

    Sender(Receiver receiver, String site, MessageQueue queue, Wiring wiring, Worker worker) {
        this.receiver = receiver;
        this.site = site;
        this.queue = queue;
        this.wiring = wiring;
        this.worker = worker;
        this.protocol = Protocol.of(receiver.kind());
    }

    Receiver receiver() {
        return receiver;
    }

    /** A corrected URL or key is tried at once. */
    void configure(Receiver changed, String siteName) {
        site = siteName;
        if (!changed.equals(receiver)) {
            receiver = changed;
            restsUntil = 0;
            queue.pauseUntil(0);
        }
    }

    void offer(Alert alert) {
        queue.offer(alert, protocol, context());
    }

    /** Call it once the outbox has been stored. */
    void wake() {
        if (queue.first().isPresent()) {
            worker.execute(this::deliver);
        }
    }

    /** @param open the incidents as they stand, by their ids */
    void remind(Map<String, Incident> open) {
        if (receiver.kind() == Receiver.Kind.ALERTMANAGER && !reminding.getAndSet(true)) {
            worker.execute(() -> {
                reminding.set(false);
                sendReminders(open);
            });
        }
    }

    /** It goes past the outbox, and is not tried again. */
    CompletableFuture<ReceiverStatus.Tested> test(String by) {
        return CompletableFuture.supplyAsync(
                () -> new ReceiverStatus.Tested(
                        receiver.name(),
                        send(() -> protocol.test(AlertView.test(site, by), context()))
                                .map(Webhook.Failure::why)),
                worker);
    }

    ReceiverStatus status() {
        Tally now = tally;
        List<Outbox.Message> waiting = queue.saved().waiting();
        String models = receiver.models().isEmpty() ? "" : " of " + String.join(", ", new TreeSet<>(receiver.models()));
        return new ReceiverStatus(
                receiver.name(),
                receiver.kind().id(),
                (receiver.severity() == Severity.CRITICAL ? "critical incidents" : "all incidents") + models,
                waiting.size(),
                now.delivered(),
                now.failedTries(),
                now.refused() + queue.overflowed(),
                waiting.stream().mapToLong(message -> message.alert().time()).findFirst(),
                now.lastDelivered(),
                now.failure().map(Webhook.Failure::why));
    }

    /** Its words stay the same while the fault does, so that it is said once. */
    Stream<String> warnings() {
        String name = receiver.name();
        Stream<String> full = Stream.of("More than " + MessageQueue.MOST_WAITING + " pages to " + name
                        + " were waiting, so the oldest were dropped.")
                .filter(text -> queue.overflowed() > 0);
        return Stream.concat(
                tally.failure().stream()
                        .map(failure -> failure.passing()
                                ? "Pages to " + name + " are not getting through: " + failure.why()
                                        + ". Kvetch keeps them and tries again."
                                : "The last message to " + name + " was refused, and will not be sent again: "
                                        + failure.why() + ". Check the receiver, and send a test page."),
                full);
    }

    /** Lets what is due go out first, for no longer than {@code grace}. */
    void stop(Duration grace) {
        worker.stop(grace);
        stopped = true;
    }

    private void deliver() {
        for (Optional<Outbox.Message> next = queue.first(); next.isPresent() && !stopped; next = queue.first()) {
            long wait = Math.max(queue.notBefore(), restsUntil) - wiring.clock().getAsLong();
            // A longer one comes from a clock that was set back.
            if (wait > 0 && wait <= LONGEST_RETRY_AFTER.toMillis()) {
                long mine = ++alarm;
                worker.after(Duration.ofMillis(wait), () -> {
                    if (mine == alarm) {
                        deliver();
                    }
                });
                return;
            }
            attempt(next.get());
        }
    }

    private void attempt(Outbox.Message message) {
        Optional<Webhook.Failure> failure = send(() -> protocol.posts(message, context()));
        long now = wiring.clock().getAsLong();
        if (failure.filter(Webhook.Failure::passing).isPresent()) {
            restsUntil = now + backOff();
            failure.get()
                    .retryAfter()
                    .ifPresent(asked ->
                            queue.pauseUntil(now + Math.min(asked.toMillis(), LONGEST_RETRY_AFTER.toMillis())));
        } else {
            failuresInARow = 0;
            queue.remove(message);
            restsUntil = now + protocol.pace().toMillis();
            tally = failure.isPresent()
                    ? new Tally(
                            tally.delivered(), tally.failedTries(), tally.refused() + 1, tally.lastDelivered(), failure)
                    : new Tally(
                            tally.delivered() + 1, tally.failedTries(), tally.refused(), OptionalLong.of(now), failure);
            if (message.alert().kind() == Alert.Kind.RESOLVED && receiver.kind() == Receiver.Kind.ALERTMANAGER) {
                justResolved.add(message);
            }
        }
        wiring.onProgress().accept(queue.first().isEmpty());
    }

    /** The jitter keeps a site's senders from all coming back at once. */
    private long backOff() {
        long doubled = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(failuresInARow++, 10));
        return Math.round(doubled * ThreadLocalRandom.current().nextDouble(0.75, 1));
    }

    /** Not while messages wait, since a reminder would overtake them. */
    private void sendReminders(Map<String, Incident> open) {
        long now = wiring.clock().getAsLong();
        long period = receiver.alertmanager().resend().toMillis();
        Outbox outbox = queue.saved();
        if (Math.abs(now - reminded) < (tally.failure().isPresent() ? period / 4 : period)
                || !outbox.waiting().isEmpty()) {
            return;
        }
        reminded = now;
        justResolved.removeIf(message -> now - message.alert().time() > RESOLVED_REPEATED_MILLIS);
        // While it recovers or is being checked, the words of its last alert say more.
        Stream<Outbox.Message> firing = outbox.open().values().stream()
                .map(last -> Optional.ofNullable(
                                open.get(last.alert().incident().key()))
                        .filter(incident -> Standing.of(incident).isTrouble() && !incident.isUnconfirmed())
                        .map(incident -> new Outbox.Message(
                                last.id(),
                                new Alert(
                                        last.alert().kind(),
                                        now,
                                        incident,
                                        last.alert().models()),
                                last.identity(),
                                Optional.empty()))
                        .orElse(last));
        var unused = send(() ->
                protocol.reminders(Stream.concat(firing, justResolved.stream()).toList(), context()));
    }

    private Optional<Webhook.Failure> send(Supplier<List<Protocol.Post>> posts) {
        Optional<Webhook.Failure> failure = Optional.empty();
        try {
            List<Protocol.Post> all = posts.get();
            if (all.isEmpty()) {
                return failure;
            }
            for (int i = 0; i < all.size() && failure.isEmpty(); i++) {
                failure = wiring.transport()
                        .post(
                                all.get(i).url(),
                                receiver.access(),
                                Json.line(all.get(i).body()),
                                all.get(i).secrets());
            }
        } catch (ConfigException unreadable) {
            failure = Optional.of(new Webhook.Failure(String.valueOf(unreadable.getMessage()), true, Optional.empty()));
        }
        tally = new Tally(
                tally.delivered(),
                tally.failedTries() + (failure.isPresent() ? 1 : 0),
                tally.refused(),
                tally.lastDelivered(),
                failure);
        return failure;
    }

    private Protocol.Context context() {
        return new Protocol.Context(
                receiver, site, wiring.times(), wiring.clock().getAsLong());
    }
}
