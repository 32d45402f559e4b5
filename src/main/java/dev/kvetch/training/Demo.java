package dev.kvetch.training;

import dev.kvetch.config.file.Home;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.CanaryPlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Pace;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A simulated fleet on loopback, with a pipeline that has already watched it for some minutes.
 *
 * @param archive a scratch one, where there are charts to draw; whoever takes the pipeline over closes it
 */
public record Demo(Site site, Pipeline pipeline, Optional<SiteHistory> archive, FleetServer server)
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
        Pace pace = new Pace(firstFault);
        SimulatedFleet fleet =
                new SimulatedFleet(scenario, seed, firstFault - PAST_SECONDS - Rehearsal.WARM_UP_SECONDS, epoch);

        FleetServer server = new FleetServer(fleet, pace, 0);
        Site plain = siteOf(server, profiles).named("Demo");
        Site site = plain.withTargets(plain.targets().stream()
                .map(target -> target.withCanary(
                        Optional.of(GATEWAY_CANARY).filter(plan -> target.name().equals(FleetServer.GATEWAY))))
                .toList());
        Pipeline pipeline = new Pipeline(profiles, site, forCharts);
        Optional<SiteHistory> archive = forCharts ? Optional.of(SiteHistory.scratch(site, true)) : Optional.empty();
        archive.ifPresent(scratch -> scratch.follow(pipeline, IncidentWording::sentences));
        // The past takes time to compute, so it is played in rounds until it has caught up with the present.
        for (double from = firstFault - PAST_SECONDS; from < pace.now() - 0.5; from++) {
            Rehearsal.run(fleet, epoch, from, from + 0.5, site.interval(), pipeline::accept, pipeline::tick);
        }
        return new Demo(site, pipeline, archive, server);
    }

    @Override
    public void close() {
        server.close();
    }

    static Site siteOf(FleetServer server, Profiles profiles) {
        Site site = Site.of(server.targets().stream().map(Target::parse).toList(), profiles);
        return site.withTerms(site.slo(), OptionalDouble.of(GPU_PRICE));
    }
}
