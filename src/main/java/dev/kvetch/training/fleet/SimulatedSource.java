package dev.kvetch.training.fleet;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.observation.Event;
import dev.kvetch.runtime.run.InputSource;
import dev.kvetch.runtime.run.ThreadWorker;
import dev.kvetch.runtime.run.Worker;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A simulated fleet that can be steered, paused and sped up, and that is scraped by its own clock. */
public final class SimulatedSource implements InputSource {
    private static final double PAST_SECONDS = 135;
    private static final Duration BEAT = Duration.ofMillis(50);

    /** However fast or slow the simulation runs, the console is updated at this interval. */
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

        public double firstScrape() {
            return Math.min(joinAt - PAST_SECONDS, scenario.firstFault().orElse(joinAt) - PAST_SECONDS);
        }

        public SimulatedFleet fleet(Scenario run, long epochMillis) {
            return new SimulatedFleet(run, seed, firstScrape() - UNWATCHED_SECONDS, epochMillis);
        }
    }

    private final Worker worker = new ThreadWorker("kvetch-simulator");
    private final long epoch;
    private final SimulatedFleet fleet;
    private final ScenarioClock pace;
    private final FleetServer server;
    private volatile Site site;
    private volatile @Nullable Sink sink;
    private List<Double> caps;
    private double nextScrape;
    private long lastScrape;
    private long lastPublished;
    private int quietBeats;

    public SimulatedSource(Setup setup, Profiles profiles) throws IOException {
        epoch = System.currentTimeMillis() / 1000 * 1000 - Math.round(setup.joinAt() * 1000);
        fleet = setup.fleet(setup.scenario(), epoch);
        pace = new ScenarioClock(setup.joinAt());
        pace.run(0, 0);
        server = new FleetServer(fleet, pace, 0);
        site = SimulatedSite.of(server.targets(), fleet, profiles).named("Training");
        caps = caps();
        nextScrape = setup.firstScrape();
    }

    /** The healthy past takes a second or two. */
    @Override
    public void playPast(Sink newSink) {
        sink = newSink;
        catchUp();
    }

    @Override
    public void start(Sink newSink) {
        newSink.caughtUp();
        // A lesson may have set the pace already.
        if (pace.speed() == 0) {
            pace.run(1, 0);
        }
        var unused = worker.every(Duration.ZERO, BEAT, this::beat);
    }

    public SimulatedFleet fleet() {
        return fleet;
    }

    public ScenarioClock pace() {
        return pace;
    }

    /** @return why there was nothing to do, if there was not */
    public Optional<String> apply(Remedy remedy, int replica) {
        Optional<String> pointless = remedy.apply(fleet, replica);
        if (pointless.isEmpty()) {
            note(remedy.label());
            // Without speculative decoding the old speed cannot be reached, so the baseline must be learnt again.
            if (remedy == Remedy.SPECULATION_OFF) {
                fleet.replicas()
                        .forEach(name -> sink().accept(new Input.Marked(
                                new Event(now(), name, Event.Kind.ACCEPTED, "Accepted as normal"))));
            }
        }
        return pointless;
    }

    public void note(String text) {
        sink().accept(new Input.Marked(new Event(now(), "", Event.Kind.NOTE, text)));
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
    public CompletableFuture<Void> configure(Site newSite) {
        return CompletableFuture.runAsync(() -> adopt(newSite), worker);
    }

    @Override
    public void close() {
        worker.stop(Duration.ofSeconds(1));
        server.close();
    }

    private Sink sink() {
        return requireNonNull(sink, "its past is played first");
    }

    private void beat() {
        if (fleet.replicas().stream().anyMatch(name -> site.target(name).isEmpty()) || !caps.equals(caps())) {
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
            quietBeats = 0;
            lastPublished = lastScrape;
            sink().publish();
        }
    }

    /** Whatever targets were asked for, they stay the simulator's own. */
    private void adopt(Site settings) {
        caps = caps();
        site = settings.withTargets(SimulatedSite.targets(server.targets(), fleet));
        sink().accept(new Input.SiteChanged(lastScrape, site, true));
    }

    private List<Double> caps() {
        return IntStream.range(0, fleet.replicas().size())
                .mapToObj(replica -> fleet.setting(Knob.MAX_BATCH, replica))
                .toList();
    }

    private void catchUp() {
        double now = pace.now();
        for (; nextScrape <= now; nextScrape += site.interval().toMillis() / 1000.0) {
            VirtualScraper.run(fleet, epoch, nextScrape, nextScrape + 0.01, site.interval(), sink()::accept, time -> {
                if (fleet.scenario().gateway()) {
                    sink().accept(new Scrape.Failure(time, FleetServer.GATEWAY, 0, Problem.ONLY_A_PROXY, ""));
                }
                sink().tick(time);
                lastScrape = time;
            });
            sink().awaitSubscribers();
        }
        fleet.advanceTo(now);
    }
}
