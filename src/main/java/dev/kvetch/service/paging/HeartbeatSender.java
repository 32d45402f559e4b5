package dev.kvetch.service.paging;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Paging;
import dev.kvetch.config.site.Receiver;
import dev.kvetch.net.Webhook;
import dev.kvetch.runtime.run.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Calls a dead-man's switch. Only the pipeline's progress sets it off, since a timer would beat on for a Kvetch that hangs. */
final class HeartbeatSender {
    private final Transport transport;
    private final Supplier<Worker> workers;
    private final AtomicBoolean inFlight = new AtomicBoolean();
    private Optional<Worker> worker = Optional.empty();
    private volatile long lastBeat = Long.MIN_VALUE / 2;
    private volatile OptionalLong lastDelivered = OptionalLong.empty();
    private volatile Optional<String> failure = Optional.empty();

    HeartbeatSender(Transport transport, Supplier<Worker> workers) {
        this.transport = transport;
        this.workers = workers;
    }

    void beatIfDue(Optional<Paging.Heartbeat> wanted, long now) {
        if (wanted.isEmpty()) {
            failure = Optional.empty();
            return;
        }
        long period = wanted.get().every().toMillis();
        if (Math.abs(now - lastBeat) < (failure.isPresent() ? period / 4 : period) || inFlight.getAndSet(true)) {
            return;
        }
        lastBeat = now;
        worker = worker.or(() -> Optional.of(workers.get()));
        worker.orElseThrow().execute(() -> {
            try {
                HttpUrl url = Receiver.of(
                                "heartbeat", Receiver.Kind.WEBHOOK, wanted.get().url())
                        .address();
                failure = transport.post(url, Access.OPEN, "{}", List.of()).map(Webhook.Failure::why);
                lastDelivered = failure.isEmpty() ? OptionalLong.of(now) : lastDelivered;
            } catch (ConfigException unreadable) {
                failure = Optional.ofNullable(unreadable.getMessage());
            } finally {
                inFlight.set(false);
            }
        });
    }

    OptionalLong lastDelivered() {
        return lastDelivered;
    }

    Stream<String> warnings() {
        return failure.stream().map(why -> "The heartbeat is not getting through: " + why + ".");
    }

    void stop() {
        worker.ifPresent(running -> running.stop(Duration.ZERO));
    }
}
