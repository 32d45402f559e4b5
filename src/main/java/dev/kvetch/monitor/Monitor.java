package dev.kvetch.monitor;

import dev.kvetch.model.Event;
import dev.kvetch.model.ProbeRun;
import dev.kvetch.model.Snapshot;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Canary;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Site;
import dev.kvetch.profile.Target;
import dev.kvetch.source.Entry;
import dev.kvetch.source.Fetcher;
import dev.kvetch.source.Poller;
import dev.kvetch.source.Scrape;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline against live targets, on a thread of its own. Its methods may be called from any thread. */
public final class Monitor implements AutoCloseable {
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Poller.daemon("kvetch-monitor"));
    private final Profiles profiles;
    private final Http http;
    private final InstantSource clock = InstantSource.system();
    private final Pipeline pipeline;
    private final Consumer<Supplier<Snapshot>> onTick;
    /** Kept when they are switched off, since counters that began anew would read as a restart. */
    private final Map<String, Canary> canaries = new HashMap<>();

    private Site site;
    private @Nullable Poller poller;
    private @Nullable Future<?> ticks;
    private long lastTick;
    private long lastStamp;
    private final ClockWatch clockWatch = new ClockWatch();

    Monitor(Profiles profiles, Http http, Site site, Pipeline pipeline, Consumer<Supplier<Snapshot>> onTick) {
        this.profiles = profiles;
        this.http = http;
        this.site = site;
        this.pipeline = pipeline;
        this.onTick = onTick;
    }

    Monitor start() {
        run(this::poll);
        return this;
    }

    /** Blocks until the monitor's thread has made one. */
    public Snapshot snapshot() {
        return CompletableFuture.supplyAsync(() -> pipeline.snapshot(clock.millis()), thread)
                .join();
    }

    public void configure(Site newSite, boolean simulated) {
        run(() -> {
            boolean sameScrapes = newSite.targets().equals(site.targets())
                    && newSite.interval().equals(site.interval());
            site = newSite;
            enter(new Entry.Terms(stamp(clock.millis()), newSite, simulated));
            if (!sameScrapes) {
                poll();
            }
            publish();
        });
    }

    public void look(Pipeline.View view) {
        run(() -> {
            pipeline.look(view);
            publish();
        });
    }

    /** Done once every earlier command has been carried out. */
    public CompletableFuture<Boolean> settled() {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        run(() -> done.complete(true));
        return done;
    }

    public void probed(ProbeRun probes) {
        run(() -> enter(new Entry.Probed(probes)));
    }

    public void mark(Event event) {
        run(() -> enter(new Entry.Marked(event)));
    }

    /** The witness hears the pipeline until the result is run. */
    public Runnable add(Witness witness) {
        run(() -> pipeline.add(witness));
        return () -> run(() -> pipeline.remove(witness));
    }

    /** Once it returns, the pipeline is no longer touched. */
    @Override
    public void close() {
        run(this::stopPolling);
        thread.shutdown();
        try {
            thread.awaitTermination(5, TimeUnit.SECONDS);
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
    }

    private void enter(Entry entry) {
        long wall = clock.millis();
        long steady = System.nanoTime() / 1_000_000;
        if (clockWatch.jumped(wall, steady)) {
            lastStamp = wall;
            pipeline.accept(new Entry.ClockJump(wall));
        }
        if (!(entry instanceof Scrape scrape)) {
            pipeline.accept(entry);
        } else if (!clockWatch.distrusts(scrape.time(), wall, steady)) {
            pipeline.accept(scrape.at(stamp(scrape.time())));
        }
    }

    /** Scrapes that end together can arrive in either order, and a recording must be in time order. */
    private long stamp(long time) {
        lastStamp = Math.max(lastStamp, time);
        return lastStamp;
    }

    private void poll() {
        stopPolling();
        Site polled = site;
        poller = new Poller(polled.targets().stream().map(this::fetcher).toList(), polled.interval(), this::deliver);
        // The first tick comes when the spread-out first scrapes are in.
        long interval = polled.interval().toMillis();
        ticks = thread.scheduleAtFixedRate(
                () -> guarded(this::tick), Math.min(interval, 1000) * 4 / 5, interval, TimeUnit.MILLISECONDS);
    }

    private Fetcher fetcher(Target target) {
        Fetcher scrapes = Fetcher.of(target, http, profiles, clock);
        return target.canary().isEmpty()
                ? scrapes
                : new CanaryFetcher(
                        scrapes,
                        canaries.computeIfAbsent(
                                target.name(), name -> new Canary(finding -> probed(new ProbeRun(finding, List.of())))),
                        http,
                        target);
    }

    /** Waits for its turn, so that bodies cannot pile up in memory when the pipeline falls behind. */
    private void deliver(Scrape scrape) {
        try {
            thread.submit(() -> guarded(() -> site.target(scrape.source()).ifPresent(watched -> enter(scrape))))
                    .get();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (RejectedExecutionException | ExecutionException closed) {
            // The monitor was closed meanwhile; any failure of the task has been reported.
        }
    }

    private void tick() {
        long now = clock.millis();
        // A fixed-rate schedule makes up for missed ticks in a burst, which would say nothing new.
        if (Math.abs(now - lastTick) >= site.interval().toMillis() / 2) {
            lastTick = now;
            canaries.forEach((name, canary) -> pipeline.remark(
                    name,
                    canary.failure(1)
                            .filter(why ->
                                    site.target(name).flatMap(Target::canary).isPresent())
                            .map(why -> "Its canary failed: " + why)));
            pipeline.tick(now);
            publish();
        }
    }

    private void publish() {
        onTick.accept(() -> pipeline.snapshot(lastTick == 0 ? clock.millis() : lastTick));
    }

    private void stopPolling() {
        canaries.values().forEach(Canary::close);
        if (poller != null) {
            poller.close();
        }
        if (ticks != null) {
            ticks.cancel(false);
        }
    }

    private void run(Runnable command) {
        try {
            thread.execute(() -> guarded(command));
        } catch (RejectedExecutionException closed) {
            // A command that comes after close() has nothing left to act on.
        }
    }

    /** An executor would swallow the failure and stop ticking. Watching must go on, and the fault must be seen. */
    private static void guarded(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException fault) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), fault);
        }
    }
}
