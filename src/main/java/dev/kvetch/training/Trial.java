package dev.kvetch.training;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.sim.UserLatency;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Runs a scenario on with some remedies, to see what users then feel. It is healed when the fault no longer makes a
 * difference: when they are served about as well as by the same fleet with the same remedies and no fault.
 *
 * @param complaint what is still wrong, such as "first tokens take 12 s"; empty when it is healed
 */
record Trial(UserLatency felt, Optional<String> complaint) {
    private static final double SETTLING_SECONDS = 180;
    private static final double MEASURED_SECONDS = 90;
    private static final double TOLERATED = 1.8;

    /** Nobody notices a first token that comes within this. */
    private static final double PROMPT_ENOUGH = 0.25;

    private static final double FREEZE_SECONDS = 1;
    private static final double MOST_FAILED = 0.02;

    /** The remedies are applied at the moment when the trainee arrives. */
    static Trial of(SimulatedSource.Setup setup, Collection<Remedy> remedies, int replica) {
        Scenario scenario = setup.scenario();
        Scenario faultless = scenario.with(scenario.gpuRefresh(), scenario.gateway(), List.of());
        UserLatency felt = run(setup, scenario, remedies, replica);
        UserLatency twin = run(setup, faultless, remedies, replica);
        UserLatency untouched = remedies.isEmpty() ? twin : run(setup, faultless, List.of(), replica);
        return new Trial(felt, complaint(felt, twin, untouched));
    }

    boolean healed() {
        return complaint.isEmpty();
    }

    private static UserLatency run(
            SimulatedSource.Setup setup, Scenario scenario, Collection<Remedy> remedies, int replica) {
        SimulatedFleet fleet = setup.fleet(scenario, 0);
        fleet.advanceTo(setup.joinAt());
        remedies.forEach(remedy -> remedy.apply(fleet, replica));
        return fleet.userLatency(
                setup.joinAt() + SETTLING_SECONDS, setup.joinAt() + SETTLING_SECONDS + MEASURED_SECONDS);
    }

    private static Optional<String> complaint(UserLatency felt, UserLatency twin, UserLatency untouched) {
        if (felt.down() > 0) {
            return Optional.of(Text.count(felt.down(), "replica") + (felt.down() == 1 ? " is" : " are") + " down");
        }
        if (felt.failed() > MOST_FAILED) {
            return Optional.of(Unit.RATIO.format(felt.failed()) + " of the requests fail");
        }
        if (!(felt.firstToken() <= Math.max(PROMPT_ENOUGH, TOLERATED * untouched.firstToken()))) {
            return Optional.of("first tokens take " + Unit.SECONDS.format(felt.firstToken()) + " at p90");
        }
        if (felt.longestGap() > Math.max(FREEZE_SECONDS, TOLERATED * untouched.longestGap())) {
            return Optional.of("answers freeze for " + Unit.SECONDS.format(felt.longestGap()));
        }
        return felt.perToken() <= TOLERATED * twin.perToken()
                ? Optional.empty()
                : Optional.of("each token takes " + Unit.SECONDS.format(felt.perToken()) + " at p90");
    }
}
