package dev.kvetch.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.ProbeV1;
import dev.kvetch.training.fleet.VirtualScraper;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class ProbeEvidenceTest {
    private final Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);

    private static ProbeFinding finding(
            long seconds, Pairing pairing, ProbeFinding.Outcome outcome, String... targets) {
        return new ProbeFinding(
                Outcome.EPOCH + 1000 * seconds,
                pairing,
                List.of(targets),
                outcome,
                "the gateway adds 400 ms to first tokens",
                "",
                0.45,
                false,
                pairing == Pairing.GATEWAY ? OptionalDouble.of(0.4) : OptionalDouble.empty());
    }

    private void probed(ProbeFinding finding) {
        pipeline.accept(new Input.Probed(new ProbeRun(finding, List.of())));
    }

    private void watch(SimulatedFleet fleet, double from, double to) {
        VirtualScraper.run(fleet, Outcome.EPOCH, from, to, Duration.ofSeconds(1), pipeline::accept, time -> {});
    }

    @Test
    void aConfirmedGatewayIsAnIncidentUntilAPairClearsItOrItLapses() {
        SimulatedFleet fleet = new SimulatedFleet(Outcome.scenarioOf("settings: {rate: 1}"), 1, -30, Outcome.EPOCH);
        probed(finding(0, Pairing.GATEWAY, ProbeFinding.Outcome.CONFIRMED, "edge", "vllm-0"));
        probed(finding(1, Pairing.NONE, ProbeFinding.Outcome.CLEARED, "edge"));
        watch(fleet, 2, 30);
        assertThat(pipeline.incidents())
                .singleElement()
                .matches(Incident::open)
                .extracting(IncidentWording::headline)
                .isEqualTo("Slow gateway at edge: it adds 400 ms to first tokens");

        probed(finding(30, Pairing.GATEWAY, ProbeFinding.Outcome.CLEARED, "edge", "vllm-0"));
        assertThat(pipeline.incidents()).noneMatch(Incident::open);

        probed(finding(31, Pairing.GATEWAY, ProbeFinding.Outcome.CONFIRMED, "edge", "vllm-0"));
        watch(fleet, 31, 640);
        assertThat(pipeline.incidents()).hasSize(2).noneMatch(Incident::open);
    }

    @Test
    void aFindingJoinsTheEvidenceOfItsReplicasIncidentAndLeavesTheVerdict() {
        watch(new SimulatedFleet(Outcome.scenario("slow-device"), 1, -30, Outcome.EPOCH), 0, 130);
        Incident before = pipeline.incidents().get(0);
        ProbeFinding finding = finding(130, Pairing.PEER, ProbeFinding.Outcome.CONFIRMED, before.source(), "peer");
        probed(finding);
        probed(finding(130, Pairing.PEER, ProbeFinding.Outcome.CLEARED, "another", before.source()));
        assertThat(pipeline.incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.probes()).containsExactly(finding);
            assertThat(incident.verdicts()).isEqualTo(before.verdicts());
        });
    }

    @Test
    void aSingleProbeClearsAGatewayThatBuffers() {
        probed(new ProbeFinding(
                Outcome.EPOCH,
                Pairing.GATEWAY,
                List.of("edge", "vllm-0"),
                ProbeFinding.Outcome.CONFIRMED,
                "any words",
                "",
                0.45));
        assertThat(pipeline.incidents())
                .extracting(IncidentWording::headline)
                .containsExactly("Slow gateway at edge: it buffers the stream");
        probed(finding(1, Pairing.NONE, ProbeFinding.Outcome.CLEARED, "edge"));
        assertThat(pipeline.incidents()).singleElement().matches(incident -> !incident.open());
    }

    @Test
    void aGatewaysDelaySurvivesBeingStored() {
        ProbeRun run =
                new ProbeRun(finding(0, Pairing.GATEWAY, ProbeFinding.Outcome.CONFIRMED, "edge", "vllm-0"), List.of());
        assertThat(ProbeV1.from(run, new IdMapper())
                        .toModel(new IdMapper())
                        .finding()
                        .addedDelay())
                .hasValue(0.4);
    }
}
