package dev.kvetch.training.fleet;

import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.InputSource;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A simulated fleet on loopback that is scraped like a real one, with some minutes of past behind it. */
public final class Demo implements InputSource {
    public static final String DEFAULT_SCENARIO = "tour";
    public static final long DEFAULT_SEED = 1;
    private static final double PAST_SECONDS = 180;

    /** A gateway has no metrics, so only probes see it. */
    private static final CanaryPlan GATEWAY_CANARY = new CanaryPlan(Duration.ofSeconds(3), 100_000, "");

    private final double firstFault;
    private final long epoch;
    private final ScenarioClock pace;
    private final SimulatedFleet fleet;
    private final FleetServer server;
    private final InputSource live;

    /** Joins the scenario just as its first fault strikes. */
    public Demo(Scenario scenario, long seed, FeedFactory feeds) throws IOException {
        firstFault = scenario.firstFault().orElse(0);
        epoch = System.currentTimeMillis() - Math.round(firstFault * 1000);
        pace = new ScenarioClock(firstFault);
        fleet = new SimulatedFleet(scenario, seed, firstFault - PAST_SECONDS - VirtualScraper.WARM_UP_SECONDS, epoch);
        server = new FleetServer(fleet, pace, 0);
        Site site = SimulatedSite.of(server.targets(), fleet, feeds.profiles()).named("Demo");
        live = feeds.source(
                site.withTargets(site.targets().stream()
                        .map(target -> target.withCanary(Optional.of(GATEWAY_CANARY)
                                .filter(plan -> target.name().equals(FleetServer.GATEWAY))))
                        .toList()),
                true);
    }

    /** The past takes a second or two to compute, so it is played in rounds until it has caught up with the present. */
    @Override
    public void playPast(Sink sink) {
        for (double from = firstFault - PAST_SECONDS; from < pace.now() - 0.5; from++) {
            VirtualScraper.run(fleet, epoch, from, from + 0.5, site().interval(), sink::accept, sink::tick);
            sink.awaitSubscribers();
        }
    }

    @Override
    public Site site() {
        return live.site();
    }

    @Override
    public long now() {
        return live.now();
    }

    @Override
    public void start(Sink sink) {
        live.start(sink);
    }

    @Override
    public CompletableFuture<Void> configure(Site site) {
        return live.configure(site);
    }

    @Override
    public void close() {
        live.close();
        server.close();
    }
}
