package dev.kvetch.ingest.scrape;

import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.net.DaemonThreads;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Scrapes each target at an interval. Scraping has taken real engines down, so a target has one scrape in flight at most,
 * and is asked less often when it answers slowly.
 *
 * <p>Wake-ups cost more than bytes. So targets are scraped in a few batches per interval, and those that answer at once are
 * fetched one after another on one thread. A slow one has a thread to itself, and delays no other.
 */
public final class Poller implements AutoCloseable {
    private static final int PHASES = 5;
    private static final long LONGEST_BACK_OFF = TimeUnit.SECONDS.toNanos(10);
    private static final long QUICK = TimeUnit.MILLISECONDS.toNanos(100);
    /** When a shared thread has finished nothing for so long, it has met a slow target, and gets help. */
    private static final long STUCK_MILLIS = 25;

    private static final class Job {
        final Fetcher fetcher;
        final int phase;
        volatile boolean busy;
        volatile boolean dropped;

        volatile long took;
        volatile long notBefore = System.nanoTime();

        Job(Fetcher fetcher, int phase) {
            this.fetcher = fetcher;
            this.phase = phase;
        }
    }

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DaemonThreads("kvetch-poll"));
    private final ExecutorService workers = Executors.newCachedThreadPool(new DaemonThreads("kvetch-scrape"));
    private final long interval;
    private final Consumer<Scrape> sink;
    private final Map<Target, Job> jobs = new LinkedHashMap<>();
    private final Queue<Job> shared = new ConcurrentLinkedQueue<>();
    private final AtomicInteger fetching = new AtomicInteger();
    private final AtomicLong fetched = new AtomicLong();
    private final AtomicInteger underWay = new AtomicInteger();
    private final PauseDetector stalls = new PauseDetector();
    private int added;
    private int helpers;
    private boolean watching;
    private boolean started;

    /** {@code sink} is called on the scraping threads. */
    public Poller(Duration interval, Consumer<Scrape> sink) {
        this.interval = interval.toNanos();
        this.sink = sink;
    }

    /** From now on, these and no others. One that stays keeps its fetcher and its moment. */
    public synchronized void follow(List<Target> targets, Function<Target, Fetcher> fetchers) {
        Set<Target> wanted = new HashSet<>(targets);
        jobs.forEach((target, job) -> job.dropped = !wanted.contains(target));
        jobs.keySet().retainAll(wanted);
        targets.forEach(
                target -> jobs.computeIfAbsent(target, fresh -> new Job(fetchers.apply(fresh), added++ % PHASES)));
        // Spread over half the interval, so that the first snapshot has heard from every target.
        for (int phase = 0; phase < PHASES && !started; phase++) {
            int moment = phase;
            var unused = timer.scheduleAtFixedRate(
                    () -> begin(moment),
                    Math.min(interval, TimeUnit.SECONDS.toNanos(1)) / 2 * phase / PHASES,
                    interval,
                    TimeUnit.NANOSECONDS);
        }
        started = true;
    }

    /** Whole intervals from one scrape's start to the next, such that the target is left alone half of the time. */
    static long intervalsToNext(long took, long interval) {
        long busy = took + Math.min(took, LONGEST_BACK_OFF);
        return Math.max(1, (busy + interval - 1) / interval);
    }

    /** A scrape in flight ends by its own time-out, and is then dropped. */
    @Override
    public synchronized void close() {
        jobs.values().forEach(job -> job.dropped = true);
        jobs.clear();
        timer.shutdownNow();
        workers.shutdown();
    }

    private synchronized void begin(int phase) {
        long now = System.nanoTime();
        for (Job job : jobs.values()) {
            if (job.phase == phase && !job.busy && now - job.notBefore >= 0) {
                job.busy = true;
                underWay.incrementAndGet();
                if (!watching) {
                    watching = true;
                    stalls.resume(now);
                    watch();
                }
                if (job.took > QUICK) {
                    workers.execute(() -> scrape(job));
                } else {
                    shared.add(job);
                }
            }
        }
        if (!shared.isEmpty()) {
            help(1);
        }
    }

    private void help(int threads) {
        IntStream.range(0, threads)
                .forEach(unused -> workers.execute(() -> {
                    for (Job job; (job = shared.poll()) != null; ) {
                        scrape(job);
                    }
                }));
        helpers = threads;
    }

    /** Goes on for as long as any scrape is under way. */
    private void watch() {
        long before = fetched.get();
        var unused = timer.schedule(
                () -> {
                    boolean stalled = stalls.beat(System.nanoTime());
                    // Threads that wait for the pipeline or for a core, and not for a target, would gain nothing from
                    // more.
                    if (!stalled && !shared.isEmpty() && fetched.get() - before < 3L * helpers && fetching.get() > 0) {
                        help(Math.min(shared.size(), 4 * helpers));
                    }
                    watching = underWay.get() > 0;
                    if (watching) {
                        watch();
                    }
                },
                STUCK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    private Scrape fetch(Job job) {
        fetching.incrementAndGet();
        try {
            return job.fetcher.fetch();
        } finally {
            fetching.decrementAndGet();
            fetched.incrementAndGet();
        }
    }

    private void scrape(Job job) {
        try {
            long begun = System.nanoTime();
            long asked = begun;
            Scrape scrape = fetch(job);
            // Only once more, since a system that holds timers back to save power looks like an endless stall.
            if (scrape instanceof Scrape.Body && stalls.spoils(begun, System.nanoTime())) {
                asked = System.nanoTime();
                scrape = fetch(job);
            }
            long took = System.nanoTime() - asked;
            job.took = took;
            job.notBefore = begun + interval * intervalsToNext(took, interval) - interval / 2;
            if (!job.dropped) {
                sink.accept(scrape);
            }
        } finally {
            job.busy = false;
            underWay.decrementAndGet();
        }
    }
}
