package dev.kvetch.runtime.feed;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.runtime.query.HistoryReader;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** A running pipeline, as every front end sees it. Any thread may call it, and only {@link #close} blocks. */
public interface Feed extends AutoCloseable {
    interface Subscription {
        /** The result is done once the subscriber has had its last event, and has finished. */
        CompletableFuture<Void> cancel();
    }

    interface Snapshots {
        /** From now on each snapshot holds this view's figures and charts. The first comes at once. */
        void look(View view);

        void cancel();
    }

    /** Subscribe first, or the first events may be missed. */
    void start();

    /** With the targets that have been found. */
    Site site();

    /** The present, in epoch milliseconds. A simulated fleet has a clock of its own. */
    long now();

    /** Why the service that it comes from is out of reach, while it is. */
    default Optional<String> lost() {
        return Optional.empty();
    }

    /** Empty when nothing is stored. */
    Optional<? extends HistoryReader> history();

    /** The result is done once the command has been carried out and stored. It fails with the reason when the command is refused. */
    CompletableFuture<Void> send(Command command);

    Subscription events(Subscriber subscriber);

    /**
     * Gives the newest snapshot after each round of scrapes and each command. A consumer that is busy skips some.
     *
     * @param every the least time between two, which saves making those that nobody reads
     */
    Snapshots snapshots(Duration every, Executor deliverOn, Consumer<Snapshot> newest);

    /** One that is made now, as soon as any past has been read. */
    CompletableFuture<Snapshot> snapshot();

    /** Waits until the subscribers have written what they hold. */
    @Override
    void close();
}
