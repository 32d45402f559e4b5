package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.diagnosis.Outcome.Setting;
import dev.kvetch.model.cause.Cause;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Simulated faults that are harder to name: with fewer metrics, or two at once. */
class SimulatedDoubtsTest {
    @ParameterizedTest
    @EnumSource(value = Setting.class, names = "FULL", mode = EnumSource.Mode.EXCLUDE)
    void withLessToGoOnItIsRightOrUnsure(Setting setting) {
        // TGI reports neither cache hits nor acceptance.
        Set<Cause> hidden = setting == Setting.LIKE_TGI ? EnumSet.of(Cause.BANDWIDTH, Cause.SPEC_DECODE) : Set.of();
        Set<Cause> causes = EnumSet.complementOf(EnumSet.of(Cause.UNEXPLAINED, Cause.GATEWAY, Cause.SETTING));
        // The masks have none of the series that show these.
        if (setting == Setting.LIKE_SGLANG || setting == Setting.LIKE_TGI) {
            causes.removeAll(Set.of(Cause.KV_LEAK, Cause.KV_TRANSFER, Cause.ADAPTER_SLOTS, Cause.FRONT_END));
        }
        for (Cause cause : causes) {
            Outcome outcome = Outcome.of(Outcome.scenario(cause.id()), 1, setting);
            assertThat(outcome.confidentlyWrong(cause)).as(cause.id()).isEmpty();
            if (!hidden.contains(cause)) {
                assertThat(outcome.verdict()).as(cause.id()).contains(cause);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max-batch: 28                       | rate: 6.5, clock: 45%               | LOAD        | SLOW_DEVICE
            prefix-tokens: 1500, max-batch: 24  | rate: 5, shared: 0%                 | LOAD        | CACHE_MISS
            draft-tokens: 4                     | acceptance: 10%, clock: 45%         | SPEC_DECODE | SLOW_DEVICE
            rate: 1.2, draft-tokens: 4          | user-tokens: 2500, acceptance: 10%  | LONG_PROMPTS | SPEC_DECODE
            """)
    void namesTwoFaultsOnOneReplica(String settings, String fault, Cause one, Cause other) {
        for (int seed = 1; seed <= 3; seed++) {
            Outcome outcome = Outcome.of(
                    Outcome.scenarioOf("{duration: 170, settings: {" + settings
                            + "}, faults: {at: 90, for: 80, settings: {" + fault + "}}}"),
                    seed,
                    Setting.FULL);
            Set<Cause> named = new HashSet<>(outcome.secondCauses());
            named.addAll(outcome.shownFor().keySet());
            assertThat(named).as("seed %d", seed).contains(one, other);
            assertThat(outcome.confident()).as("seed %d", seed).isSubsetOf(one, other);
        }
    }
}
