package dev.kvetch.runtime.run;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.discovery.TargetSet;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.ingest.scrape.Poller;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.net.Http;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Scrapes a site's targets and follows its discovery. Its lock guards the set of targets, and is never held for long. */
final class LiveSource implements InputSource {
    private final Profiles profiles;
    private final Http http;
    private final boolean simulated;
    private final InstantSource clock = InstantSource.system();
    private final Worker timer = new ThreadWorker("kvetch-tick");
    private final TargetSet targets;
    private volatile Site site;
    private @Nullable Running running;

    /** @param simulated whether the targets are the simulator's, which a recording must say */
    LiveSource(Site site, boolean simulated, Profiles profiles, Http http) {
        this.profiles = profiles;
        this.http = http;
        this.simulated = simulated;
        this.targets = new TargetSet(site);
        this.site = site;
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public long now() {
        return clock.millis();
    }

    @Override
    public synchronized void start(Sink sink) {
        Running started = new Running(sink);
        running = started;
        timer.execute(() -> started.locked(started::begin));
        timer.after(
                DiscoveryLoop.FILL_IN_LIMIT,
                () -> started.locked(() -> started.stopAwaiting(List.copyOf(started.awaited))));
    }

    @Override
    public synchronized CompletableFuture<Void> configure(Site newSite) {
        Running started = requireNonNull(running, "it is configured only once it runs");
        return CompletableFuture.runAsync(() -> started.locked(() -> started.configure(newSite)), timer);
    }

    @Override
    public synchronized void close() {
        timer.stop(Duration.ZERO);
        if (running != null) {
            running.stop();
        }
    }

    /** All that exists only once there is a sink. */
    private final class Running {
        private final Sink sink;
        private final InputQueue inputs;
        private final Canaries canaries;
        private final InputLog log = new InputLog();
        private final Map<Target, DiscoveryLoop> loops = new HashMap<>();

        /** The discovery targets whose first answer, with its backfill, is still awaited. */
        private final Set<Target> awaited = new HashSet<>();

        private Optional<Poller> poller = Optional.empty();
        private Runnable stopTicks = () -> {};
        private boolean stopped;
        private long lastTick;

        Running(Sink sink) {
            this.sink = sink;
            this.canaries = new Canaries(http, profiles, sink);
            this.inputs = new InputQueue(
                    clock,
                    () -> System.nanoTime() / 1_000_000,
                    scrape -> targets.has(scrape.source()) && targets.admits(scrape),
                    this::enter);
        }

        private void enter(Input input) {
            log.note(input);
            sink.accept(input);
        }

        /** Scrapes that wait come before the task, as they did in time. */
        void locked(Runnable task) {
            synchronized (LiveSource.this) {
                if (!stopped) {
                    inputs.enterOffered();
                    task.run();
                }
            }
        }

        /** A target can be backfilled only at the start, before it has live scrapes. */
        void begin() {
            awaited.addAll(discoveryTargets());
            discover();
            poll();
        }

        void configure(Site newSite) {
            boolean sameInterval = newSite.interval().equals(site.interval());
            targets.configure(newSite);
            inputs.enter(new Input.SiteChanged(clock.millis(), targets.whole(), simulated));
            if (!sameInterval) {
                stopPolling();
            }
            discover();
            poll();
        }

        void stopAwaiting(List<Target> answered) {
            if (awaited.removeAll(answered)) {
                poll();
            }
        }

        void stop() {
            stopped = true;
            stopPolling();
            loops.values().forEach(DiscoveryLoop::close);
        }

        private List<Target> discoveryTargets() {
            return targets.given().targets().stream()
                    .filter(target -> target.discovery().isPresent())
                    .toList();
        }

        private void discover() {
            List<Target> wanted = discoveryTargets();
            loops.forEach((target, loop) -> {
                if (!wanted.contains(target)) {
                    loop.close();
                }
            });
            loops.keySet().retainAll(wanted);
            awaited.retainAll(wanted);
            wanted.forEach(target -> loops.computeIfAbsent(
                    target, unused -> new DiscoveryLoop(target, targets.given(), http, profiles, new Reports(target))));
        }

        /** Brings the poller in line with the targets. */
        private void poll() {
            site = targets.whole();
            if (!awaited.isEmpty()) {
                return;
            }
            sink.caughtUp();
            if (poller.isEmpty()) {
                poller = Optional.of(new Poller(site.interval(), scrape -> {
                    inputs.offer(scrape);
                    locked(() -> {});
                    sink.awaitQueueSpace();
                }));
                // The first tick comes when the spread-out first scrapes are in.
                Duration first = Duration.ofMillis(Math.min(site.interval().toMillis(), 1000) * 4 / 5);
                stopTicks = timer.every(first, site.interval(), () -> {
                    sink.awaitQueueSpace();
                    locked(this::tick);
                });
            }
            log.polling(targets.scraped(), site.interval());
            poller.orElseThrow()
                    .follow(
                            targets.scraped(),
                            target -> canaries.around(Fetcher.of(target, http, profiles, clock), target));
            canaries.review(site);
        }

        private void tick() {
            long now = clock.millis();
            // A fixed-rate schedule makes up for missed ticks in a burst, which would say nothing new.
            if (Math.abs(now - lastTick) >= site.interval().toMillis() / 2) {
                lastTick = now;
                canaries.review(site);
                sink.tick(now);
                sink.publish();
            }
        }

        private void stopPolling() {
            canaries.stop();
            poller.ifPresent(Poller::close);
            poller = Optional.empty();
            stopTicks.run();
        }

        /** What the loop of one discovery target reports. */
        private final class Reports implements DiscoveryLoop.Listener {
            private final Target discovery;
            private List<Target> known = List.of();
            private boolean answered;

            Reports(Target discovery) {
                this.discovery = discovery;
            }

            @Override
            public void targets(List<Target> found, long time) {
                known = found;
                locked(() -> {
                    List<Input> changes = targets.found(discovery, found, time, !answered, simulated);
                    changes.forEach(inputs::enter);
                    if (!changes.isEmpty()) {
                        poll();
                    }
                });
                answered |= !discovery.isPrometheus();
            }

            /** A stored scrape keeps its own time. One of a target that is scraped from here is taken only before that begins. */
            @Override
            public void input(Input input) {
                if (input instanceof Input.Marked) {
                    locked(() -> {
                        if (targets.has(discovery.name())) {
                            enter(input);
                        }
                    });
                    return;
                }
                String source =
                        input instanceof Scrape scrape ? scrape.source() : ((Input.SourceChanged) input).source();
                locked(() -> {
                    if (targets.has(source)
                            && (awaited.contains(discovery)
                                    || targets.given().target(source).isEmpty())) {
                        enter(input);
                    }
                });
                sink.awaitSubscribers();
            }

            @Override
            public void failed(Problem problem, double seconds) {
                locked(() -> {
                    if (targets.has(discovery.name())) {
                        targets.failed(discovery);
                        inputs.enter(new Scrape.Failure(clock.millis(), discovery.name(), seconds, problem, ""));
                    }
                });
            }

            @Override
            public void warnings(List<String> warnings) {
                targets(known, clock.millis());
                answered = true;
                sink.warn(discovery.name(), warnings);
            }

            @Override
            public void caughtUp() {
                locked(() -> stopAwaiting(List.of(discovery)));
            }

            @Override
            public boolean needsDetail(String replica) {
                return sink.isOnScreen(Scope.replica(replica));
            }
        }
    }
}
