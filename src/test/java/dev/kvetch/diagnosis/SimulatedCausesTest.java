package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.diagnosis.Outcome.Setting;
import dev.kvetch.model.cause.Cause;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each cause of the simulator by itself. It shares our assumptions, so this shows only that the rules are consistent. */
class SimulatedCausesTest {
    private static final Set<Cause> NEED_GPUS_OR_PEERS =
            EnumSet.of(Cause.BANDWIDTH, Cause.SLOW_DEVICE, Cause.HOST_BOUND, Cause.ROUTING_SKEW);

    @ParameterizedTest
    @EnumSource(
            value = Cause.class,
            names = {"UNEXPLAINED", "GATEWAY"},
            mode = EnumSource.Mode.EXCLUDE)
    void namesEachCauseAloneOverTenSeeds(Cause cause) {
        for (int seed = 1; seed <= (NEED_GPUS_OR_PEERS.contains(cause) ? 12 : 10); seed++) {
            Outcome outcome = Outcome.of(Outcome.scenario(cause.id()), seed, Setting.FULL);

            assertThat(outcome.verdict()).as("seed %d", seed).contains(cause);
            // A changed setting comes with a restart, which is rightly named first.
            assertThat(outcome.confidentlyWrong(cause))
                    .as("seed %d", seed)
                    .isSubsetOf(cause == Cause.SETTING ? Set.of(Cause.RESTART, Cause.UNREACHABLE) : Set.of());
            assertThat(outcome.incidents())
                    .as("seed %d", seed)
                    .isNotEmpty()
                    .allMatch(incident -> incident.cause() == cause && incident.opened() >= Outcome.EPOCH + 90_000);
        }
    }
}
