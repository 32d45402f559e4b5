package dev.kvetch.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.training.fleet.VirtualScraper;
import java.time.Duration;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The simulator's symptoms must follow from its mechanics. */
class MechanicsTest {
    private static Readings after(String settings) {
        Scenario scenario = Scenario.read("test", Yaml.read("test", ("settings: {" + settings + "}").getBytes(UTF_8)));
        Pipeline pipeline = new Pipeline(
                Fixtures.PROFILES, Fixtures.SITE.withTiming(Duration.ofSeconds(1), Duration.ofSeconds(100)), false);
        VirtualScraper.run(
                new SimulatedFleet(scenario, 1, -30, Script.START),
                Script.START,
                0,
                100,
                Duration.ofSeconds(1),
                pipeline::accept,
                time -> {});
        return pipeline.snapshot(Script.START + 99_000).replicas().get(0).readings();
    }

    @Test
    void throughputGrowsAlmostForFreeUntilTheBatchIsFullAndThenOnlyTheQueueDoes() {
        Readings light = after("rate: 1, max-batch: 32");
        Readings busy = after("rate: 4, max-batch: 32");
        Readings over = after("rate: 12, max-batch: 32");
        assertThat(busy.get(Kpi.OUTPUT_TOKENS).figure()
                        / light.get(Kpi.OUTPUT_TOKENS).figure())
                .isBetween(3.0, 5.0);
        assertThat(busy.get(Kpi.ITL).figure() / light.get(Kpi.ITL).figure()).isBetween(1.0, 1.25);
        assertThat(over.get(Kpi.RUNNING).figure()).isBetween(30.0, 32.0);
        assertThat(over.get(Kpi.TTFT).figure())
                .isGreaterThan(20 * busy.get(Kpi.TTFT).figure());
    }

    @Test
    void aSmallPoolPreemptsAndALargeOneDoesNot() {
        assertThat(after("output-tokens: 600, kv-tokens: 15000")
                        .get(Kpi.PREEMPTIONS)
                        .figure())
                .isPositive();
        assertThat(after("output-tokens: 600").get(Kpi.PREEMPTIONS).figure()).isZero();
    }

    @Test
    void chunkedPrefillTurnsFreezesIntoShortPauses() {
        ToDoubleFunction<String> freezes = budget -> ((Reading.Spread)
                        after("huge-prompt-every: 10s, step-tokens: " + budget).get(Kpi.ITL))
                .observed()
                .countAbove(1);
        assertThat(freezes.applyAsDouble("32768")).isPositive();
        assertThat(freezes.applyAsDouble("1024")).isZero();
    }

    @Test
    void clientsThatGiveUpAreAborted() {
        assertThat(((Reading.Outcomes) after("rate: 9, max-batch: 8, client-timeout: 10s")
                                .get(Kpi.FINISH_REASONS))
                        .share(Signal.ABORTED))
                .isGreaterThan(0.3);
    }

    @Test
    void theDemoHasItsFirstIncidentWithinThirtySeconds() {
        Scenario tour = Scenario.named(Demo.DEFAULT_SCENARIO, Fixtures.NO_HOME);
        double opens = tour.firstFault().orElseThrow();
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        VirtualScraper.run(
                new SimulatedFleet(tour, Demo.DEFAULT_SEED, opens - 210, Script.START),
                Script.START,
                opens - 180,
                opens + 22,
                Duration.ofSeconds(1),
                pipeline::accept,
                time -> {});
        assertThat(pipeline.incidents()).extracting(Incident::cause).containsExactly(Cause.KV_PRESSURE);
    }

    @Test
    void theGpuAndTheModelSetThePoolAndTheStepTime() {
        SimulatedHardware small = new SimulatedHardware(GpuModel.L40S, ModelSize.B8);
        assertThat(new SimulatedHardware(GpuModel.H200, ModelSize.B8).poolBytes(0.9))
                .isGreaterThan(4 * small.poolBytes(0.9));
        assertThat(new SimulatedHardware(GpuModel.H200, ModelSize.B8).memorySeconds(0))
                .isLessThan(small.memorySeconds(0) / 5);
        assertThat(new SimulatedHardware(GpuModel.H100, ModelSize.B70).cards()).isEqualTo(2);
    }
}
