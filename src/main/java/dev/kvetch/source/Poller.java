package dev.kvetch.source;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Scrapes each target at an interval. Scraping has taken real engines down, so a target has one scrape in flight at
 * most, and is asked less often when it answers slowly. A slow target has a thread to itself and delays no other.
 */
public final class Poller implements AutoCloseable {
    /** Wake-ups cost more than bytes, so targets share a few moments in the interval. */
    private static final int PHASES = 10;

    private static final long LONGEST_BACK_OFF = TimeUnit.SECONDS.toNanos(10);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(daemon("kvetch-poll"));
    private final ExecutorService workers = Executors.newCachedThreadPool(daemon("kvetch-scrape"));
    private final long interval;
    private final Consumer<Scrape> sink;
    private volatile boolean closed;

    /** {@code sink} is called on the scraping threads. */
    public Poller(List<Fetcher> fetchers, Duration interval, Consumer<Scrape> sink) {
        this.interval = interval.toNanos();
        this.sink = sink;
        long now = System.nanoTime();
        // Spread over half the interval, so that the first snapshot has heard from every target.
        long spread = Math.min(this.interval, TimeUnit.SECONDS.toNanos(1)) / 2;
        for (int i = 0; i < fetchers.size(); i++) {
            schedule(fetchers.get(i), now + spread * (i % PHASES) / PHASES);
        }
    }

    public static ThreadFactory daemon(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Whole intervals from one scrape's start to the next, such that the target is left alone half of the time. */
    static long intervalsToNext(long took, long interval) {
        long busy = took + Math.min(took, LONGEST_BACK_OFF);
        return Math.max(1, (busy + interval - 1) / interval);
    }

    private void schedule(Fetcher fetcher, long due) {
        try {
            var unused = timer.schedule(
                    () -> workers.execute(() -> scrape(fetcher, due)), due - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException stopped) {
            // Closed while a scrape was in flight.
        }
    }

    private void scrape(Fetcher fetcher, long due) {
        long started = System.nanoTime();
        try {
            Scrape scrape = fetcher.fetch();
            if (!closed) {
                sink.accept(scrape);
            }
        } finally {
            long now = System.nanoTime();
            long next = due + interval * intervalsToNext(now - started, interval);
            // After the machine slept, go on from now and do not catch up.
            schedule(fetcher, next < now ? now + interval : next);
        }
    }

    @Override
    public void close() {
        closed = true;
        timer.shutdownNow();
        workers.shutdown(); // A scrape in flight ends by its own time-out, and is then dropped.
    }
}
