package dev.kvetch.runtime.run;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the newest snapshot for one consumer. A consumer that is busy skips some, and has at most one call pending. */
public final class SnapshotMailbox {
    private final long everyMillis;
    private final Executor deliverOn;
    private final Consumer<Snapshot> consumer;
    private final AtomicReference<@Nullable Snapshot> newest = new AtomicReference<>();
    private OptionalLong lastTime = OptionalLong.empty();

    volatile Optional<View> view = Optional.empty();

    public SnapshotMailbox(Duration every, Executor deliverOn, Consumer<Snapshot> consumer) {
        this.everyMillis = every.toMillis();
        this.deliverOn = deliverOn;
        this.consumer = consumer;
    }

    /** Snapshots come with the scrapes, so one that is up to half an interval early is due. */
    boolean isDue(long time, Duration interval) {
        return lastTime.isEmpty() || Math.abs(time - lastTime.getAsLong()) >= everyMillis - interval.toMillis() / 2;
    }

    public void put(Snapshot snapshot) {
        lastTime = OptionalLong.of(snapshot.time());
        if (newest.getAndSet(snapshot) == null) {
            deliverOn.execute(() -> consumer.accept(requireNonNull(newest.getAndSet(null))));
        }
    }
}
