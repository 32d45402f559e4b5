package dev.kvetch.training;

import dev.kvetch.monitor.Archive;
import dev.kvetch.monitor.Pipeline;
import dev.kvetch.profile.CanaryPlan;
import dev.kvetch.profile.Home;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Site;
import dev.kvetch.profile.Target;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleSupplier;

/**
 * A simulated fleet on loopback, with a pipeline that has already watched it for some minutes.
 *
 * @param archive a scratch one, where there are charts to draw; whoever takes the pipeline over closes it
 */
public record Demo(Site site, Pipeline pipeline, Optional<Archive> archive, FleetServer server)
        implements AutoCloseable {
    public static final String DEFAULT_SCENARIO = "tour";
    public static final long DEFAULT_SEED = 1;
    private static final double PAST_SECONDS = 180;
    private static final double GPU_PRICE = 1.2;
    /** A gateway has no metrics, so only probes see it. */
    private static final CanaryPlan GATEWAY_CANARY = new CanaryPlan(Duration.ofSeconds(3), 100_000, "");

    /** Joins the scenario just as its first fault strikes. Takes a second or two. */
    public static Demo start(String scenarioName, long seed, Home home, Profiles profiles, boolean forCharts)
            throws IOException {
        Scenario scenario = Scenario.named(scenarioName, home);
        double firstFault = scenario.firstFault().orElse(0);
        long epoch = System.currentTimeMillis() - Math.round(firstFault * 1000);
        long started = System.nanoTime();
        SimulatedFleet fleet =
                new SimulatedFleet(scenario, seed, firstFault - PAST_SECONDS - Rehearsal.WARM_UP_SECONDS, epoch);
        DoubleSupplier clock = () -> firstFault + (System.nanoTime() - started) / 1e9;
        FleetServer server = new FleetServer(fleet, clock, 0);
        Site plain = Site.of(
                server.targets().stream()
                        .map(Target::parse)
                        .map(target -> target.withCanary(Optional.of(GATEWAY_CANARY)
                                .filter(plan -> target.name().equals(FleetServer.GATEWAY))))
                        .toList(),
                profiles);
        Site site = plain.named("Demo").withTerms(plain.slo(), OptionalDouble.of(GPU_PRICE));
        Pipeline pipeline = new Pipeline(profiles, site, forCharts);
        Optional<Archive> archive = forCharts ? Optional.of(Archive.scratch(site, true)) : Optional.empty();
        archive.ifPresent(scratch -> scratch.follow(pipeline));
        // The past takes time to compute, so it is played in rounds until it has caught up with the present.
        for (double from = firstFault - PAST_SECONDS; from < clock.getAsDouble() - 0.5; from++) {
            Rehearsal.run(fleet, epoch, from, from + 0.5, site.interval(), pipeline::accept, pipeline::tick);
        }
        return new Demo(site, pipeline, archive, server);
    }

    @Override
    public void close() {
        server.close();
    }
}
