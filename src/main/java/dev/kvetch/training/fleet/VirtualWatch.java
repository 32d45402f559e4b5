package dev.kvetch.training.fleet;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.SimulatedFleet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Watches a simulated fleet on a virtual clock, with no server and no thread, as a console would see it. */
public final class VirtualWatch {
    private static final long EPOCH = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    public final SimulatedFleet fleet;
    private final Pipeline pipeline;
    private final Profiles profiles;
    private Site site;
    private double next;

    public VirtualWatch(SimulatedSource.Setup setup, Profiles profiles) {
        this.profiles = profiles;
        fleet = setup.fleet(setup.scenario(), EPOCH);
        site = site();
        pipeline = new Pipeline(profiles, site, true);
        pipeline.keepAllIncidents();
        next = setup.firstScrape();
    }

    /** @param time the scenario's */
    public VirtualWatch until(double time) {
        if (!site().equals(site)) {
            site = site();
            pipeline.accept(new Input.SiteChanged(pipeline.latestTime(), site, true));
        }
        VirtualScraper.run(fleet, EPOCH, next, time + 0.01, site.interval(), pipeline::accept, pipeline::tick);
        next = Math.max(next, Math.floor(time) + 1);
        return this;
    }

    public Snapshot snapshot(Scope scope) {
        return pipeline.snapshot(pipeline.latestTime(), new View(scope, Duration.ofMinutes(3)));
    }

    /** Each as it was at its worst. */
    public List<Incident> incidents() {
        return pipeline.review();
    }

    /** Its addresses are never contacted. */
    private Site site() {
        List<String> names = new ArrayList<>(fleet.replicas());
        names.add(SimulatedFleet.EXPORTER);
        if (fleet.scenario().layout().router()) {
            names.add(SimulatedFleet.ROUTER);
        }
        return SimulatedSite.of(
                names.stream().map(name -> name + "=127.0.0.1:1/" + name).toList(), fleet, profiles);
    }
}
