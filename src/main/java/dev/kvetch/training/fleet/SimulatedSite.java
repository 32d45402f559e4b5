package dev.kvetch.training.fleet;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.sim.Knob;
import dev.kvetch.sim.SimulatedFleet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** The site of a simulated fleet, as its operator would write it: with a price, and with each engine's batch cap. */
public final class SimulatedSite {
    private static final double GPU_PRICE = 1.2;

    private SimulatedSite() {}

    /** @param targets each as {@code name=address} */
    public static Site of(List<String> targets, SimulatedFleet fleet, Profiles profiles) {
        Site site = Site.of(targets(targets, fleet), profiles);
        return site.withSloAndPrice(site.slo(), OptionalDouble.of(GPU_PRICE));
    }

    static List<Target> targets(List<String> targets, SimulatedFleet fleet) {
        // A cap that the scenario changes later would be a false statement from then on.
        boolean steady = fleet.scenario().faults().stream()
                .noneMatch(fault -> fault.settings().containsKey(Knob.MAX_BATCH));
        List<String> replicas = fleet.replicas();
        return targets.stream()
                .map(Target::parse)
                .map(target -> steady && replicas.contains(target.name())
                        ? target.withDiscovered(new Declared(
                                Optional.empty(),
                                Map.of(
                                        Placement.MAX_BATCH,
                                        String.valueOf(Math.round(
                                                fleet.setting(Knob.MAX_BATCH, replicas.indexOf(target.name()))))),
                                Map.of()))
                        : target)
                .toList();
    }
}
