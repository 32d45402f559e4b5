package dev.kvetch.training;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.config.file.Home;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.sim.Remedy;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No remedy knows which fault it is for, so these follow from the mechanics. */
class RemedyTest {
    private static Drill drill(String scenario, int seed) {
        return Drill.of(scenario, Home.builtIn("profiles/scenarios/" + scenario + ".yaml"), seed);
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
    void theRightRemedyHealsAndAWrongOneDoesNot(String scenario, Remedy wrong) {
        for (int seed = 1; seed <= 3; seed++) {
            Drill drill = drill(scenario, seed);
            SimulatedSource.Setup setup = drill.setup().orElseThrow();
            assertThat(Trial.of(setup, drill.key(), drill.culprit()).complaint())
                    .as("seed %d, right", seed)
                    .isEmpty();
            assertThat(Trial.of(setup, List.of(wrong), drill.culprit()).complaint())
                    .as("seed %d, wrong", seed)
                    .isPresent();
            assertThat(Trial.of(setup, List.of(), 0).complaint())
                    .as("seed %d, none", seed)
                    .isPresent();
        }
    }

    @ParameterizedTest
    @CsvSource({"restart", "healthy", "busy-but-healthy", "healthy-rollout", "healthy-prefill-decode"})
    void whereWaitingIsRightAMeddlerDoesHarm(String scenario) {
        SimulatedSource.Setup setup = drill(scenario, 1).setup().orElseThrow();
        assertThat(Trial.of(setup, List.of(), 0).complaint()).isEmpty();
        assertThat(Trial.of(setup, List.of(Remedy.LOWER_BATCH_CAP, Remedy.LOWER_BATCH_CAP), 0)
                        .complaint())
                .isPresent();
    }

    @Test
    void drainingTheWrongReplicaDoesNotHelp() {
        Drill drill = drill("slow-device", 1);
        assertThat(Trial.of(drill.setup().orElseThrow(), List.of(Remedy.DRAIN), drill.culprit() + 1)
                        .complaint())
                .get()
                .asString()
                .contains("each token takes");
    }

    @Test
    void theScoreIsForTheCauseTheRemedyAndTheTime() {
        Drill drill = drill("host-bound", 1);
        assertThat(Score.of(
                                drill,
                                new Score.Answer(
                                        Set.of(Cause.HOST_BOUND), Set.of(Remedy.MORE_CPU), 0, Duration.ofMinutes(1)))
                        .total())
                .isEqualTo(100);
        assertThat(Score.of(
                                drill,
                                new Score.Answer(
                                        Set.of(Cause.SLOW_DEVICE), Set.of(Remedy.MORE_KV), 0, Duration.ofMinutes(1)))
                        .total())
                .isZero();
        Score hedged = Score.of(
                drill,
                new Score.Answer(
                        Set.of(Cause.HOST_BOUND, Cause.LOAD),
                        Set.of(Remedy.MORE_CPU, Remedy.MORE_KV),
                        0,
                        Duration.ofMinutes(9)));
        assertThat(List.of(
                        hedged.cause().points(),
                        hedged.remedy().points(),
                        hedged.speed().points()))
                .containsExactly(30, 15, 0);
    }
}
