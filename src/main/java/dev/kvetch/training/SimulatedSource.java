package dev.kvetch.training;

import dev.kvetch.model.status.View;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Poller;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.Subscriber;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Pace;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A simulated fleet that can be steered, paused and sped up, and the pipeline that watches it by its clock. */
public final class SimulatedSource implements Feed {
    private static final double PAST_SECONDS = 135;
    private static final long BEAT_MILLIS = 50;

    /** However fast or slow the simulation runs, the console hears of it no more and no less often than this. */
    private static final int FEWEST_BEATS_BETWEEN_SNAPSHOTS = 5;

    private static final int MOST_BEATS_BETWEEN_SNAPSHOTS = 25;

    /** @param joinAt the scenario's time at which the trainee arrives */
    public record Setup(Scenario scenario, long seed, double joinAt) {
        private static final double LEAD_SECONDS = 5;

        /** An engine younger than this would have any trouble put down to its start. */
        private static final double UNWATCHED_SECONDS = 125;

        /** Just before its first fault, which then stays until it is remedied. */
        public static Setup of(Scenario scenario, long seed) {
            return new Setup(scenario.lasting(), seed, scenario.firstFault().orElse(0) - LEAD_SECONDS);
        }

        double firstScrape() {
            return Math.min(joinAt - PAST_SECONDS, scenario.firstFault().orElse(joinAt) - PAST_SECONDS);
        }

        SimulatedFleet fleet(Scenario run, long epochMillis) {
            return new SimulatedFleet(run, seed, firstScrape() - UNWATCHED_SECONDS, epochMillis);
        }
    }

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Poller.daemon("kvetch-classroom"));
    private final Object lock = new Object();
    private final long epoch;
    private final SimulatedFleet fleet;
    private final Pace pace;
    private final FleetServer server;
    private final Pipeline pipeline;
    private final SiteHistory archive;
    private volatile Site site;
    private Consumer<Supplier<Snapshot>> onTick = snapshots -> {};
    private double nextScrape;
    private long lastScrape;
    private long lastPublished;
    private int quietBeats;
    private boolean closed;

    /** Plays the healthy past first, which takes a second or two. */
    public SimulatedSource(Setup setup, Profiles profiles) throws IOException {
        epoch = System.currentTimeMillis() / 1000 * 1000 - Math.round(setup.joinAt() * 1000);
        fleet = setup.fleet(setup.scenario(), epoch);
        pace = new Pace(setup.joinAt());
        pace.pause(true);
        server = new FleetServer(fleet, pace, 0);
        site = Demo.siteOf(server, profiles).named("Training");
        pipeline = new Pipeline(profiles, site, true);
        archive = SiteHistory.scratch(site, true);
        archive.follow(pipeline, IncidentWording::sentences);
        nextScrape = setup.firstScrape();
        catchUp();
    }

    /** @param listener called on the classroom's thread; a snapshot is made if it asks */
    public SimulatedSource start(Consumer<Supplier<Snapshot>> listener) {
        run(() -> onTick = listener);
        pace.pause(false);
        var unused = thread.scheduleWithFixedDelay(() -> locked(this::beat), 0, BEAT_MILLIS, TimeUnit.MILLISECONDS);
        return this;
    }

    public SimulatedFleet fleet() {
        return fleet;
    }

    public Pace pace() {
        return pace;
    }

    /** A scratch one. Whoever shows it closes it. */
    public SiteHistory archive() {
        return archive;
    }

    /** @return why there was nothing to do, if there was not */
    public Optional<String> apply(Remedy remedy, int replica) {
        Optional<String> pointless = remedy.apply(fleet, replica);
        if (pointless.isEmpty()) {
            note(remedy.label());
            // Without drafts the old pace is out of reach, so it must no longer be the measure.
            if (remedy == Remedy.SPECULATION_OFF) {
                fleet.replicas()
                        .forEach(name -> mark(new Event(now(), name, Event.Kind.ACCEPTED, "Accepted as normal")));
            }
        }
        return pointless;
    }

    public void note(String text) {
        mark(new Event(now(), "", Event.Kind.NOTE, text));
    }

    @Override
    public Site site() {
        return site;
    }

    @Override
    public long now() {
        return epoch + Math.round(1000 * pace.now());
    }

    @Override
    public void configure(Site newSite, boolean simulated) {
        run(() -> {
            adopt(newSite);
            publish();
        });
    }

    @Override
    public void look(View view) {
        run(() -> {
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
        run(() -> pipeline.accept(new Input.Probed(probes)));
    }

    @Override
    public void mark(Event event) {
        run(() -> pipeline.accept(new Input.Marked(event)));
    }

    @Override
    public Runnable add(Subscriber witness) {
        run(() -> pipeline.add(witness));
        return () -> run(() -> pipeline.remove(witness));
    }

    @Override
    public void close() {
        locked(() -> closed = true);
        thread.shutdownNow();
        server.close();
    }

    private void beat() {
        if (fleet.replicas().stream().anyMatch(name -> site.target(name).isEmpty())) {
            try {
                server.serveReplicas();
            } catch (IOException noPort) {
                throw new UncheckedIOException(noPort);
            }
            adopt(site);
        }
        catchUp();
        if (++quietBeats
                >= (lastScrape > lastPublished ? FEWEST_BEATS_BETWEEN_SNAPSHOTS : MOST_BEATS_BETWEEN_SNAPSHOTS)) {
            publish();
        }
    }

    /** Whatever targets were asked for, they stay the simulator's own. */
    private void adopt(Site terms) {
        site = terms.withTargets(server.targets().stream().map(Target::parse).toList());
        pipeline.accept(new Input.SiteChanged(lastScrape, site, true));
    }

    private void catchUp() {
        double now = pace.now();
        for (; nextScrape <= now; nextScrape += site.interval().toMillis() / 1000.0) {
            Rehearsal.run(fleet, epoch, nextScrape, nextScrape + 0.01, site.interval(), pipeline::accept, time -> {
                if (fleet.scenario().gateway()) {
                    pipeline.accept(new Scrape.Failure(time, FleetServer.GATEWAY, 0, Problem.ONLY_A_PROXY, ""));
                }
                pipeline.tick(time);
                lastScrape = time;
            });
        }
        fleet.advanceTo(now);
    }

    private void publish() {
        quietBeats = 0;
        lastPublished = lastScrape;
        onTick.accept(() -> pipeline.snapshot(lastScrape));
    }

    private void run(Runnable command) {
        try {
            thread.execute(() -> locked(command));
        } catch (RejectedExecutionException stopped) {
            // A command that comes after close() has nothing left to act on.
        }
    }

    /** An executor would swallow a failure and stop the clock. */
    private void locked(Runnable task) {
        synchronized (lock) {
            try {
                if (!closed) {
                    task.run();
                }
            } catch (RuntimeException fault) {
                Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), fault);
            }
        }
    }
}
