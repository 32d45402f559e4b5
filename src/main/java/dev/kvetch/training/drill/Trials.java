package dev.kvetch.training.drill;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.sim.UserLatency;
import dev.kvetch.training.fleet.SimulatedSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Runs a scenario on with some remedies, to see what users then feel. It is healed when the fault no longer makes a
 * difference: when they are served about as well as by the same fleet with the same remedies and no fault.
 */
public final class Trials {
    private static final double SETTLING_SECONDS = 180;
    private static final double MEASURED_SECONDS = 90;

    public final SimulatedSource.Setup setup;
    private final Scenario faultless;
    private final UserLatency untouched;
    private final Optional<Harm> leftAlone;
    private final Optional<Harm> soFar;
    private final Map<List<Object>, Optional<Harm>> tried = new ConcurrentHashMap<>();

    Trials(SimulatedSource.Setup setup) {
        this.setup = setup;
        Scenario scenario = setup.scenario();
        faultless = scenario.with(scenario.gpuRefresh(), scenario.gateway(), List.of());
        untouched = later(setup.fleet(faultless, 0));
        SimulatedFleet fleet = setup.fleet(scenario, 0);
        // A replica that is down for a moment, as in a rollout, has hurt nobody by that alone.
        soFar = Harm.of(fleet.userLatency(scenario.firstFault().orElse(0), setup.joinAt()), untouched, untouched)
                .filter(harm -> harm.kind() != Harm.Kind.UNCLEAR);
        leftAlone = Harm.of(later(fleet), untouched, untouched);
    }

    /** What users have felt by the time that the pupil is called. */
    Optional<Harm> soFar() {
        return soFar;
    }

    /** What is wrong three minutes later, if nothing is done. */
    Optional<Harm> leftAlone() {
        return leftAlone;
    }

    UserLatency untouched() {
        return untouched;
    }

    /** What is still wrong three minutes after the remedies, which are applied as the pupil is called. Each answer is kept. */
    Optional<Harm> after(Collection<Remedy> remedies, int replica) {
        // In one order, however they were chosen, so that the score and the truth agree.
        List<Remedy> ordered = remedies.stream().sorted().toList();
        List<Object> key = List.of(ordered, replica);
        Optional<Harm> known = tried.get(key);
        if (known == null) {
            known = run(setup.scenario(), ordered, replica)
                    .map(felt -> Harm.of(felt, run(faultless, ordered, replica).orElse(untouched), untouched))
                    .orElse(leftAlone);
            tried.put(key, known);
        }
        return known;
    }

    /** The replica that is to be drained or restarted: the last one that a fault names. */
    int culprit() {
        return setup.scenario().faults().stream()
                .flatMapToInt(fault -> fault.replica().stream())
                .reduce(0, (earlier, later) -> later);
    }

    /**
     * Each remedy that heals it alone, the usual ones for its causes first. Failing those, each pair of the usual ones
     * that does. None when it heals by itself.
     */
    List<List<Remedy>> healing(Set<Cause> causes) {
        List<List<Remedy>> alone =
                singles(causes).toList().parallelStream().filter(this::heals).toList();
        return alone.isEmpty() ? pairs(causes).filter(this::heals).toList() : alone;
    }

    /** Whether it heals by itself, or {@link #healing} would find anything. It stops at the first that does. */
    boolean canBeHealed(Set<Cause> causes) {
        return leftAlone.isEmpty()
                || (causes.size() > 1 && pairs(causes).anyMatch(this::heals))
                || Stream.concat(singles(causes), pairs(causes)).anyMatch(this::heals);
    }

    /** Such as “Drain” for vllm-1. */
    String name(Collection<Remedy> remedies, int replica) {
        return Score.names(remedies, Remedy::label, "Waiting")
                + (remedies.stream().anyMatch(Remedy::actsOnOneReplica)
                        ? " for " + setup.scenario().replicaName(replica)
                        : "");
    }

    private boolean heals(List<Remedy> remedies) {
        return leftAlone.isPresent() && after(remedies, culprit()).isEmpty();
    }

    private static Stream<List<Remedy>> singles(Set<Cause> causes) {
        return Stream.concat(Signs.remedies(causes).stream(), Stream.of(Remedy.values()))
                .distinct()
                .map(List::of);
    }

    private static Stream<List<Remedy>> pairs(Set<Cause> causes) {
        List<Remedy> usual = Signs.remedies(causes);
        return usual.stream()
                .flatMap(first -> usual.stream().skip(usual.indexOf(first) + 1L).map(second -> List.of(first, second)));
    }

    /** Empty when none of the remedies changes anything. */
    private Optional<UserLatency> run(Scenario scenario, List<Remedy> remedies, int replica) {
        SimulatedFleet fleet = setup.fleet(scenario, 0);
        fleet.advanceTo(setup.joinAt());
        boolean changed = false;
        for (Remedy remedy : remedies) {
            changed |= remedy.apply(fleet, replica).isEmpty();
        }
        return changed ? Optional.of(later(fleet)) : Optional.empty();
    }

    private UserLatency later(SimulatedFleet fleet) {
        return fleet.userLatency(
                setup.joinAt() + SETTLING_SECONDS, setup.joinAt() + SETTLING_SECONDS + MEASURED_SECONDS);
    }
}
