package dev.kvetch.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.diagnosis.Outcome.Setting;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.observation.Event;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.training.fleet.VirtualScraper;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The simulator shares our assumptions, so these show that the rules are consistent, not that they are right. */
class SimulatedDiagnosisTest {

    @ParameterizedTest
    @CsvSource({
        "setting, vllm-0, SETTING",
        "router-queue, fleet, LOAD",
        "rank-stall, vllm-0, STALL",
        "lost-replica, vllm-1, UNREACHABLE"
    })
    void aFaultOfTheDeploymentIsOneIncidentAtItsRoot(String scenario, String root, Cause cause) {
        for (Setting setting : List.of(Setting.FULL, Setting.SLOW_SCRAPES)) {
            for (int seed = 1; seed <= 3; seed++) {
                Outcome outcome = Outcome.of(Outcome.scenario(scenario), seed, setting);
                assertThat(outcome.verdict()).as("%s, seed %d", setting, seed).contains(cause);
                assertThat(outcome.incidents())
                        .as("%s, seed %d", setting, seed)
                        .extracting(incident ->
                                incident.source() + " " + incident.cause().id())
                        .containsExactly(root + " " + cause.id());
            }
        }
    }

    @Test
    void twoReplicasWithDifferentFaultsGetAnIncidentEach() {
        Outcome outcome = Outcome.of(Outcome.scenarioOf("""
                replicas: 3
                faults:
                  - {at: 90, for: 60, replica: 0, settings: {host-delay: 40 ms}}
                  - {at: 90, for: 60, replica: 2, settings: {user-tokens: 2400}}
                """), 1, Setting.FULL);
        assertThat(outcome.incidents())
                .extracting(
                        incident -> incident.source() + " " + incident.cause().id())
                .containsExactlyInAnyOrder("vllm-0 host-bound", "vllm-2 long-prompts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | h100 | rate: 30, max-batch: 256 | clock: 60%              | SLOW_DEVICE
            0   | h100 | rate: 30, max-batch: 256 | host-delay: 15 ms       | HOST_BOUND
            300 | l40s | max-batch: 14            | host-delay: 40 ms       | HOST_BOUND
            0   | l40s | rate: 2                  | huge-prompt-every: 20 s | PREFILL_STALL
            0   | l40s | rate: 2.2, max-batch: 20 | rate: 4.2               | LOAD
            """)
    void aLastingFaultGetsOneSteadyVerdict(int connectAt, String gpu, String settings, String fault, Cause cause) {
        Outcome outcome = Outcome.of(
                Outcome.scenarioOf("{duration: 400, gpu: " + gpu + ", settings: {" + settings
                        + "}, faults: {at: 90, for: 1h, settings: {" + fault + "}}}"),
                1,
                Setting.FULL,
                connectAt);
        assertThat(outcome.shownFor()).containsOnlyKeys(cause);
        assertThat(outcome.incidents())
                .hasSizeLessThanOrEqualTo(2)
                .allMatch(incident -> incident.verdicts().size() <= 6);
    }

    @Test
    void aFleetWideCauseIsOneIncident() {
        assertThat(Outcome.of(Outcome.scenario("load"), 1, Setting.FULL).incidents())
                .singleElement()
                .satisfies(incident -> {
                    assertThat(incident.source()).isEqualTo("fleet");
                    assertThat(incident.sources()).containsExactlyInAnyOrder("vllm-0", "vllm-1");
                });
    }

    @Test
    void forecastsAFullCacheAndSaysHowLongTheQueueHasWaited() {
        assertThat(Outcome.of(
                                Outcome.scenarioOf(
                                        "{settings: {kv-tokens: 45000, max-batch: 128}, faults: {at: 90, for: 100, settings: {output-tokens: 1200}}}"),
                                1,
                                Setting.FULL)
                        .harms())
                .anyMatch(harm -> harm.matches("the KV cache will be full in about \\d+ s"))
                .anyMatch(harm -> harm.contains("waiting, the oldest for about") || harm.contains("freeze"));
    }

    @Test
    void warnsOfALeakBeforeTheEngineDies() {
        assertThat(Outcome.of(Outcome.scenario("out-of-memory"), 1, Setting.FULL)
                        .harms())
                .first()
                .asString()
                .startsWith("GPU memory grew from");
    }

    @Test
    void aLongFaultIsNeverLearntAsNormal() {
        Outcome outcome = Outcome.of(
                Outcome.scenarioOf("{duration: 1h, faults: {at: 90, for: 2h, settings: {clock: 55%}}}"),
                1,
                Setting.FULL);
        assertThat(outcome.incidents())
                .singleElement()
                .matches(Incident::open)
                .extracting(Incident::cause)
                .isEqualTo(Cause.SLOW_DEVICE);
    }

    @Test
    void aChangeThatIsAcceptedAsNormalIsLearnt() {
        SimulatedFleet fleet = new SimulatedFleet(
                Outcome.scenarioOf("faults: {at: 90, for: 2h, settings: {clock: 55%}}"), 1, -30, Outcome.EPOCH);
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        VirtualScraper.run(fleet, Outcome.EPOCH, 0, 150, Duration.ofSeconds(1), pipeline::accept, time -> {});
        pipeline.accept(new Input.Marked(new Event(Outcome.EPOCH + 150_000, "vllm-0", Event.Kind.ACCEPTED, "")));
        VirtualScraper.run(fleet, Outcome.EPOCH, 150, 400, Duration.ofSeconds(1), pipeline::accept, time -> {});
        assertThat(pipeline.incidents()).singleElement().matches(incident -> !incident.open());
    }

    @Test
    void aDriftOfHoursIsNoticed() {
        String steps = IntStream.rangeClosed(1, 12)
                .mapToObj(step ->
                        "{at: " + (20 + 20 * step) + "m, for: 9h, settings: {host-delay: " + 1.5 * step + " ms}}")
                .collect(joining(", "));
        assertThat(Outcome.of(
                                Outcome.scenarioOf("{duration: 5h, settings: {rate: 1}, faults: [" + steps + "]}"),
                                1,
                                Setting.SLOW_SCRAPES)
                        .verdict())
                .contains(Cause.HOST_BOUND);
    }

    @Test
    void anOperatorWhoConnectsLateStillGetsTheCauseFromPeersAndLifetimeCounters() {
        for (Cause cause : List.of(Cause.ROUTING_SKEW, Cause.SLOW_DEVICE, Cause.KV_PRESSURE, Cause.LONG_PROMPTS)) {
            assertThat(Outcome.of(Outcome.scenario(cause.id()), 1, Setting.FULL, 110)
                            .verdict())
                    .contains(cause);
        }
    }

    @Test
    void aSmallerPoolAfterARestartIsNamedOldAndNew() {
        Outcome outcome = Outcome.of(Outcome.scenarioOf("""
                duration: 240
                faults:
                  - {at: 90, for: 10, settings: {down: true}}
                  - {at: 90, for: 1h, settings: {kv-tokens: 3000}}
                """), 1, Setting.FULL);
        assertThat(outcome.incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.verdicts())
                    .extracting(Incident.Verdict::cause)
                    .containsSubsequence(Cause.UNREACHABLE, Cause.RESTART, Cause.SETTING);
            assertThat(IncidentWording.story(incident.explanation()))
                    .contains("KV capacity changed from 197k tok to 2992 tok");
        });
    }

    @Test
    void theCacheThatKvPressureEmptiedIsNotTakenForItsCause() {
        for (int seed = 1; seed <= 6; seed++) {
            Outcome outcome = Outcome.of(Outcome.scenarioOf("""
                    duration: 420
                    settings: {rate: 1.2}
                    faults: [{at: 120, for: 200, settings: {kv-tokens: 2500}}]
                    """), seed, Setting.FULL);
            assertThat(outcome.incidents()).extracting(Incident::cause).containsOnly(Cause.SETTING);
        }
    }

    @Test
    void aMendedFaultEndsAlthoughTheBatchStaysLarger() {
        Outcome outcome = Outcome.of(Outcome.scenarioOf("""
            duration: 15 min
            settings: {kv-tokens: 21000, max-batch: 128}
            faults:
              - {at: 90, for: 1h, settings: {output-tokens: 650}}
              - {at: 150, for: 1h, settings: {kv-tokens: 0}}
            """), 1, Setting.FULL);
        assertThat(outcome.shownFor().get(Cause.KV_PRESSURE)).isLessThan(240);
        assertThat(outcome.incidents()).singleElement().matches(incident -> !incident.open());
    }

    @Test
    void replicasThatChangeTheirCauseTogetherStayInOneIncident() {
        Outcome outcome = Outcome.of(Outcome.scenarioOf("""
            {replicas: 3, duration: 420, settings: {kv-tokens: 21000, max-batch: 128}, faults: [
              {at: 90, for: 1h, settings: {output-tokens: 650}}, {at: 220, for: 1, settings: {down: true}}]}
            """), 1, Setting.FULL);
        assertThat(outcome.incidents())
                .filteredOn(Incident::open)
                .singleElement()
                .satisfies(incident -> assertThat(incident.sources()).hasSize(3));
    }

    @Test
    void nothingThatAChangedSettingMovesIsDatedBeforeTheRestart() {
        Incident incident = Outcome.of(Outcome.scenario("setting"), 1, Setting.FULL)
                .incidents()
                .get(0);

        assertThat(incident.explanation().chain())
                .isNotEmpty()
                .allMatch(link -> link.since() >= Outcome.EPOCH + 117_000);
    }
}
