package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.diagnosis.Outcome.Setting;
import dev.kvetch.model.kpi.Severity;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Simulated fleets with no fault. */
class SimulatedHealthTest {
    @ParameterizedTest
    @CsvSource({"healthy-rollout", "healthy-prefill-decode"})
    void aHealthyDeploymentRaisesNothing(String scenario) {
        for (Setting setting : List.of(Setting.FULL, Setting.SLOW_SCRAPES)) {
            for (int seed = 1; seed <= 3; seed++) {
                assertThat(Outcome.of(Outcome.scenario(scenario), seed, setting).incidents())
                        .as("%s, seed %d", setting, seed)
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"healthy, 10", "busy-but-healthy, 8"})
    void trafficThatHurtsNobodyRaisesNothing(String scenario, int seeds) {
        for (int seed = 1; seed <= seeds; seed++) {
            assertThat(Outcome.of(Outcome.scenario(scenario), seed, Setting.FULL)
                            .incidents())
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }

    @Test
    void aHealthyDayRaisesAtMostOneWarning() {
        assertThat(Outcome.of(Outcome.scenario("healthy-day"), 1, Setting.FULL).incidents())
                .hasSizeLessThanOrEqualTo(1)
                .allMatch(incident -> incident.severity() == Severity.WARNING);
    }

    @Test
    void sparseTrafficRaisesNothing() {
        assertThat(Outcome.of(
                                Outcome.scenarioOf("{duration: 2h, settings: {rate: 0.05, user-tokens: 600}}"),
                                1,
                                Setting.FULL)
                        .incidents())
                .isEmpty();
    }
}
