package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.diagnosis.correlate.SlowCards;
import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Device;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.training.fleet.VirtualScraper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SlowCardsTest {
    private static Subject subject(String name, Optional<Device> device, List<String> gpus) {
        return new Subject(
                name,
                "dcgm",
                "",
                "",
                "",
                "",
                List.of(),
                device,
                gpus,
                Map.of(),
                Map.of(),
                Map.of(),
                Map.of(),
                Placement.UNKNOWN);
    }

    /** Of a replica on three cards at 70, 71 and 72 °C, with these reasons for throttling. */
    private static List<Fact> named(long now, int... throttles) {
        SlowCards cards = new SlowCards();
        for (int i = 0; i < throttles.length; i++) {
            Device device = new Device("id" + i, "", "" + i, "", "node", "", Set.of());
            cards.observe(new Observation(
                    subject(device.id(), Optional.of(device), List.of()),
                    new Frame.Builder(0, 1)
                            .set(Signal.GPU_TEMPERATURE, 70 + i)
                            .set(Signal.GPU_THROTTLE, throttles[i])
                            .build()));
        }
        Explanation why = Explanation.observed(
                Cause.SLOW_DEVICE, Condition.RECOVERING, Condition.POWER_CAPPED, Advice.Step.NOTHING);
        List<Fact> story = cards.named(
                        new Assessment(Severity.WARNING, 1, why),
                        subject("r", Optional.empty(), List.of("id0", "id1", "id2")),
                        now)
                .explanation()
                .story();
        return story.subList(1, story.size());
    }

    @Test
    void ofSeveralCardsOnlyTheOneAtFaultIsBlamed() {
        assertThat(named(0, 0x10, 0x20, 0x4))
                .containsExactly(new Fact.Cards(List.of(new Fact.Card("node GPU 1", 71)), 0));
        assertThat(named(0, 0, 0, 0)).containsExactly(new Fact.Cards(List.of(new Fact.Card("node GPU 2", 72)), 3));
        assertThat(named(0, 0, 0)).as("one card is silent").isEmpty();
        assertThat(named(120_000, 0, 0x20, 0)).as("the readings are old").isEmpty();
    }

    @Test
    void aSlowDeviceNamesItsHostIndexAndTemperature() {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        VirtualScraper.run(
                new SimulatedFleet(Outcome.scenario("slow-device"), 1, -30, Outcome.EPOCH),
                Outcome.EPOCH,
                0,
                130,
                Duration.ofSeconds(1),
                pipeline::accept,
                time -> {});
        assertThat(IncidentWording.sentences(pipeline.incidents().get(0).explanation())
                        .toString())
                .containsPattern("The card is sim-0 GPU 1 at [89]\\d °C\\.");
    }
}
