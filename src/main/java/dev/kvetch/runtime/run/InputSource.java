package dev.kvetch.runtime.run;

import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.topology.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where a runner's inputs and its clock come from: live targets, or a simulated fleet. */
public interface InputSource extends AutoCloseable {
    /** The runner's side. Any thread may call it, and only the methods that say so wait. */
    interface Sink {
        void accept(Input input);

        /** Shown among the target's warnings until they are replaced. */
        void warn(String target, List<String> warnings);

        /** A round of scrapes is complete. */
        void tick(long now);

        /** Asks for a snapshot for each subscriber. */
        void publish();

        /** All earlier data has been given. Until then nothing is published, and no incident raises an alert. */
        void caughtUp();

        /** Waits while many inputs are queued. */
        void awaitQueueSpace();

        /** For a source that gives inputs faster than real time: also waits for the subscribers, so that they drop nothing. */
        void awaitSubscribers();

        boolean isOnScreen(Scope scope);
    }

    /** With the targets that have been found. */
    Site site();

    long now();

    /** Blocks while it gives any earlier data that it already has. */
    default void playPast(Sink sink) {}

    void start(Sink sink);

    /** The result is done once the sink has been told. */
    CompletableFuture<Void> configure(Site site);

    @Override
    void close();
}
