package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.discovery.TargetSet;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.ingest.scrape.Poller;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Canary;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.Subscriber;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Runs a pipeline against live targets. Its methods may be called from any thread, and do not block. One lock guards the
 * pipeline: a scrape is handed over on the thread that fetched it, since a wake-up costs more than reading it does.
 */
public final class Runner implements Feed {
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Poller.daemon("kvetch-monitor"));
    private final ReentrantLock lock = new ReentrantLock();
    private final Profiles profiles;
    private final Http http;
    private final InstantSource clock = InstantSource.system();
    private final Pipeline pipeline;
    private final Consumer<Supplier<Snapshot>> onTick;
    private final TargetSet roster;
    private final InputQueue intake;
    /** Kept when they are switched off, since counters that began anew would read as a restart. */
    private final Map<String, Canary> canaries = new HashMap<>();

    private final Map<Target, DiscoveryLoop> scouts = new HashMap<>();
    /** The finders whose first answer, with the past that it brings, is still awaited. */
    private final Set<Target> awaited = new HashSet<>();

    private Optional<Poller> poller = Optional.empty();
    private Optional<Future<?>> ticks = Optional.empty();
    private volatile Site whole;

    private volatile Scope onScreen = Scope.FLEET;
    private boolean simulated;
    private boolean closed;
    private long lastTick;

    Runner(Profiles profiles, Http http, Site site, Pipeline pipeline, Consumer<Supplier<Snapshot>> onTick) {
        this.profiles = profiles;
        this.http = http;
        this.roster = new TargetSet(site);
        this.whole = site;
        this.pipeline = pipeline;
        this.onTick = onTick;
        this.intake = new InputQueue(
                clock,
                () -> System.nanoTime() / 1_000_000,
                scrape -> roster.has(scrape.source()) && roster.admits(scrape),
                pipeline::accept);
    }

    Runner start() {
        run(() -> {
            scout(true);
            poll();
        });
        var unused = thread.schedule(
                () -> locked(() -> stopAwaiting(List.copyOf(awaited))),
                DiscoveryLoop.FILL_IN_LIMIT.toMillis(),
                TimeUnit.MILLISECONDS);
        return this;
    }

    @Override
    public long now() {
        return clock.millis();
    }

    @Override
    public Site site() {
        return whole;
    }

    /** Blocks until the monitor's thread has made one. */
    public Snapshot snapshot() {
        CompletableFuture<Snapshot> made = new CompletableFuture<>();
        run(() -> {
            try {
                made.complete(pipeline.snapshot(clock.millis()));
            } catch (RuntimeException fault) {
                made.completeExceptionally(fault);
            }
        });
        return made.join();
    }

    @Override
    public void configure(Site newSite, boolean isSimulated) {
        run(() -> {
            simulated = isSimulated;
            boolean samePace = newSite.interval().equals(whole.interval());
            roster.configure(newSite);
            intake.enter(new Input.SiteChanged(clock.millis(), roster.whole(), simulated));
            if (!samePace) {
                stopPolling();
            }
            scout(false);
            poll();
            publish();
        });
    }

    @Override
    public void look(View view) {
        run(() -> {
            onScreen = view.scope();
            pipeline.look(view);
            publish();
        });
    }

    @Override
    public CompletableFuture<Boolean> settled() {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        run(() -> done.complete(true));
        return done;
    }

    @Override
    public void probed(ProbeRun probes) {
        run(() -> intake.enter(new Input.Probed(probes)));
    }

    @Override
    public void mark(Event event) {
        run(() -> intake.enter(new Input.Marked(event)));
    }

    @Override
    public Runnable add(Subscriber witness) {
        run(() -> pipeline.add(witness));
        return () -> run(() -> pipeline.remove(witness));
    }

    @Override
    public void close() {
        locked(() -> {
            stopPolling();
            scouts.values().forEach(DiscoveryLoop::close);
            closed = true;
        });
        thread.shutdownNow();
    }

    /** @param atStart only then can a target be given a past, since later it has a present already */
    private void scout(boolean atStart) {
        List<Target> finders = roster.given().targets().stream()
                .filter(target -> target.finder().isPresent())
                .toList();
        scouts.entrySet().removeIf(scout -> {
            boolean gone = !finders.contains(scout.getKey());
            if (gone) {
                scout.getValue().close();
            }
            return gone;
        });
        awaited.retainAll(finders);
        awaited.addAll(atStart ? finders : List.of());
        finders.forEach(finder -> scouts.computeIfAbsent(
                finder, unused -> new DiscoveryLoop(finder, roster.given(), http, profiles, new Reports(finder))));
    }

    private void stopAwaiting(List<Target> finders) {
        if (awaited.removeAll(finders)) {
            poll();
        }
    }

    /** Brings the poller in line with the roster. */
    private void poll() {
        whole = roster.whole();
        if (!awaited.isEmpty()) {
            return;
        }
        if (poller.isEmpty()) {
            poller = Optional.of(new Poller(whole.interval(), scrape -> {
                intake.offer(scrape);
                locked(() -> {});
            }));
            // The first tick comes when the spread-out first scrapes are in.
            long interval = whole.interval().toMillis();
            ticks = Optional.of(thread.scheduleAtFixedRate(
                    () -> locked(this::tick), Math.min(interval, 1000) * 4 / 5, interval, TimeUnit.MILLISECONDS));
        }
        poller.orElseThrow().follow(roster.scraped(), this::fetcher);
        canaries.forEach((name, canary) -> {
            if (whole.target(name).flatMap(Target::canary).isEmpty()) {
                canary.close();
                pipeline.remark(name, List.of());
            }
        });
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

    private void tick() {
        long now = clock.millis();
        // A fixed-rate schedule makes up for missed ticks in a burst, which would say nothing new.
        if (Math.abs(now - lastTick) < whole.interval().toMillis() / 2) {
            return;
        }
        lastTick = now;
        canaries.forEach((name, canary) -> pipeline.remark(
                name,
                canary
                        .failure(1)
                        .filter(why ->
                                whole.target(name).flatMap(Target::canary).isPresent())
                        .map(why -> "Its canary failed: " + why)
                        .stream()
                        .toList()));

        pipeline.tick(now);
        publish();
    }

    /** While the past comes in, its incidents are no news. */
    private void publish() {
        if (awaited.isEmpty()) {
            onTick.accept(() -> pipeline.snapshot(lastTick == 0 ? clock.millis() : lastTick));
        }
    }

    private void stopPolling() {
        canaries.values().forEach(Canary::close);
        poller.ifPresent(Poller::close);
        poller = Optional.empty();
        ticks.ifPresent(schedule -> schedule.cancel(false));
    }

    private void run(Runnable command) {
        try {
            thread.execute(() -> locked(command));
        } catch (RejectedExecutionException stopped) {
            // A command that comes after close() has nothing left to act on.
        }
    }

    /** Scrapes that wait come before the task, as they did in time. */
    private void locked(Runnable task) {
        lock.lock();
        try {
            attempt(intake::enterOffered);
            attempt(task);
        } finally {
            lock.unlock();
        }
    }

    /** An executor would swallow a failure and stop ticking. Watching must go on, and the fault must be seen. */
    private void attempt(Runnable task) {
        try {
            if (!closed) {
                task.run();
            }
        } catch (RuntimeException fault) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), fault);
        }
    }

    /** What one finder's scout reports. */
    private final class Reports implements DiscoveryLoop.Listener {
        private final Target finder;
        private List<Target> known = List.of();
        private boolean answered;

        Reports(Target finder) {
            this.finder = finder;
        }

        @Override
        public void targets(List<Target> found, long time) {
            known = found;
            locked(() -> {
                List<Input> news = roster.found(finder, found, time, !answered, simulated);
                news.forEach(intake::enter);
                if (!news.isEmpty()) {
                    poll();
                }
            });
            answered |= !finder.isPrometheus();
        }

        /** A stored scrape keeps its own time. One of a target that is scraped from here is taken only before that begins. */
        @Override
        public void entry(Input entry) {
            String source = entry instanceof Scrape scrape ? scrape.source() : ((Input.SourceChanged) entry).source();
            locked(() -> {
                if (roster.has(source)
                        && (awaited.contains(finder)
                                || roster.given().target(source).isEmpty())) {
                    pipeline.accept(entry);
                }
            });
            pipeline.letWitnessesCatchUp();
        }

        @Override
        public void failed(Problem problem, double seconds) {
            locked(() -> {
                if (roster.has(finder.name())) {
                    roster.failed(finder);
                    intake.enter(new Scrape.Failure(clock.millis(), finder.name(), seconds, problem, ""));
                }
            });
        }

        @Override
        public void warnings(List<String> warnings) {
            targets(known, clock.millis());
            answered = true;
            locked(() -> pipeline.remark(finder.name(), warnings));
        }

        @Override
        public void caughtUp() {
            locked(() -> stopAwaiting(List.of(finder)));
        }

        @Override
        public boolean needsDetail(String replica) {
            return onScreen.equals(Scope.replica(replica));
        }
    }
}
