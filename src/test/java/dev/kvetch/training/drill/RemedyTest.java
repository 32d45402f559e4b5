package dev.kvetch.training.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.sim.Remedy;
import dev.kvetch.sim.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No remedy knows which fault it is for, so these follow from the mechanics. */
class RemedyTest {
    private static Trials trials(String scenario) {
        return Drill.trials(DrillFile.of(Home.builtIn("profiles/scenarios/" + scenario + ".yaml")));
    }

    @ParameterizedTest
    @CsvSource({
        "load, MORE_KV",
        "long-prompts, RAISE_BATCH_CAP",
        "kv-pressure, RAISE_BATCH_CAP",
        "cache-miss, RESTART",
        "prefill-stall, ADD_REPLICA",
        "bandwidth, RAISE_BATCH_CAP",
        "spec-decode, MORE_CPU",
        "slow-device, RESTART",
        "host-bound, MORE_KV",
        "stall, RAISE_BATCH_CAP",
        "routing-skew, MORE_KV",
        "gateway, ADD_REPLICA",
        "errors, CHUNKED_PREFILL",
        "unreachable, EVEN_ROUTING",
        "long-answers, MORE_KV",
        "kv-leak, RAISE_BATCH_CAP",
        "kv-transfer, RAISE_BATCH_CAP",
        "adapter-slots, RAISE_BATCH_CAP",
        "front-end, RAISE_BATCH_CAP",
        "setting, RESTART",
        "router-queue, MORE_KV",
        "rank-stall, ADD_REPLICA",
        "lost-replica, MORE_KV",
        "load-and-slow-device, DRAIN",
        "cache-miss-and-errors, SHARE_PREFIXES",
        "long-prompts-and-host-bound, MORE_CPU"
    })
    void aUsualRemedyHealsAndAWrongOneDoesNot(String scenario, Remedy wrong) {
        Trials trials = trials(scenario);
        List<Remedy> usual =
                DrillFile.causes(Home.builtIn("profiles/scenarios/" + scenario + ".yaml")
                                .yaml())
                        .orElseThrow()
                        .stream()
                        .map(cause -> Signs.remedies(cause).get(0))
                        .toList();

        assertThat(trials.leftAlone()).isPresent();
        assertThat(trials.after(usual, trials.culprit())).isEmpty();
        assertThat(trials.after(List.of(wrong), trials.culprit())).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"restart", "healthy", "busy-but-healthy", "healthy-rollout", "healthy-prefill-decode"})
    void whereWaitingIsRightAMeddlerDoesHarm(String scenario) {
        Trials trials = trials(scenario);

        assertThat(trials.leftAlone()).isEmpty();
        assertThat(trials.after(List.of(Remedy.LOWER_BATCH_CAP, Remedy.LOWER_BATCH_CAP), 0))
                .isPresent();
    }

    @Test
    void drainingTheWrongReplicaDoesNotHelp() {
        Trials trials = trials("slow-device");

        assertThat(trials.after(List.of(Remedy.DRAIN), trials.culprit() + 1)
                        .orElseThrow()
                        .clause())
                .contains("each token takes");
    }

    /** It takes several minutes, so it runs only with {@code -Dkvetch.seeds=10}. */
    @Test
    @EnabledIfSystemProperty(named = "kvetch.seeds", matches = "\\d+")
    void eachBuiltInDrillIsFair() {
        assertThat(Scenario.files(Fixtures.NO_HOME))
                .filteredOn(file -> DrillFile.causes(file.yaml()).isPresent())
                .isNotEmpty()
                .allSatisfy(file -> assertThat(
                                DrillCheck.of(DrillFile.of(file), Integer.getInteger("kvetch.seeds"), Fixtures.PROFILES)
                                        .flaw())
                        .as(file.id())
                        .isEmpty());
    }
}
