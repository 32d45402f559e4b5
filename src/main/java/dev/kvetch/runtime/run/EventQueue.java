package dev.kvetch.runtime.run;

import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Carries events from the runner's thread to one subscriber's, and never makes the runner wait. */
final class EventQueue {
    private final Subscriber subscriber;
    private final Worker worker;
    private final Queue<PipelineEvent> events = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicBoolean awake = new AtomicBoolean();
    private final CompletableFuture<Void> finished = new CompletableFuture<>();
    private volatile boolean dropped;

    EventQueue(Subscriber subscriber, Worker worker) {
        this.subscriber = subscriber;
        this.worker = worker;
    }

    void offer(PipelineEvent event) {
        if (!subscriber.wants(event)) {
            return;
        }
        if (waiting.get() >= subscriber.capacity() && isFrequent(event)) {
            dropped = true;
        } else {
            waiting.incrementAndGet();
            events.add(event);
        }
    }

    /** Once for a batch of events, since a wake-up costs more than an event does. */
    void wake() {
        if (!events.isEmpty() && !awake.getAndSet(true)) {
            worker.execute(this::deliver);
        }
    }

    boolean stores() {
        return subscriber.stores();
    }

    boolean isFarBehind() {
        return waiting.get() > subscriber.capacity() / 10;
    }

    /** Done once the subscriber has had all that was offered so far. */
    CompletableFuture<Void> delivered() {
        return CompletableFuture.runAsync(this::deliver, worker);
    }

    /** Delivers what waits, and ends the thread. */
    CompletableFuture<Void> finish() {
        worker.execute(() -> {
            deliver();
            ThreadWorker.attempt(subscriber::finish);
            worker.stop(Duration.ZERO);
            finished.complete(null);
        });
        return finished;
    }

    Stream<String> warnings() {
        Stream<String> gaps =
                dropped ? Stream.of(subscriber.name() + " has gaps: the disk cannot keep up.") : Stream.empty();
        return Stream.concat(subscriber.warnings().stream(), gaps);
    }

    private void deliver() {
        awake.set(false);
        // Only those that wait now, so that a steady stream cannot put the flush off for ever.
        for (int left = waiting.get(); left > 0 && !events.isEmpty(); left--) {
            PipelineEvent event = events.remove();
            ThreadWorker.attempt(() -> subscriber.accept(event));
            waiting.decrementAndGet();
        }
        ThreadWorker.attempt(subscriber::afterBatch);
    }

    /** Alerts, notes and changes of the site are rare, and are never dropped. */
    private static boolean isFrequent(PipelineEvent event) {
        return event instanceof PipelineEvent.Observed
                || event instanceof PipelineEvent.Judged
                || (event instanceof PipelineEvent.Alerted alerted
                        && alerted.due().isEmpty())
                || (event instanceof PipelineEvent.Entered entered && entered.input() instanceof Scrape);
    }
}
