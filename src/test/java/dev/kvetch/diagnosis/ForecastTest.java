package dev.kvetch.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.config.site.Declared;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IncidentV1;
import dev.kvetch.training.fleet.VirtualScraper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The warning of a rising load, and the numbers in the advice. */
class ForecastTest {
    /** The rate climbs in small steps from 1.5 a second at each replica, and then stays. */
    private static Scenario ramp(double to) {
        return Outcome.scenarioOf(
                "version: 1\nreplicas: 2\nduration: 600 s\nsettings: {rate: 1.5, max-batch: 20}\nfaults:\n"
                        + IntStream.range(0, 40)
                                .mapToObj(i -> "  - {at: %d s, for: %d s, settings: {rate: %.2f}}\n"
                                        .formatted(100 + 10 * i, i < 39 ? 10 : 200, 1.5 + (to - 1.5) * (i + 1) / 40))
                                .collect(joining()));
    }

    /** What stood at each second, with the batch cap stated in the site. */
    private static List<Snapshot> watch(Scenario scenario, Slo slo) {
        SimulatedFleet fleet = new SimulatedFleet(scenario, 3, -VirtualScraper.WARM_UP_SECONDS, Outcome.EPOCH);
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        List<Snapshot> seen = new ArrayList<>();
        Set<String> sources = new LinkedHashSet<>();
        VirtualScraper.run(
                fleet,
                Outcome.EPOCH,
                0,
                scenario.duration(),
                Duration.ofSeconds(1),
                input -> {
                    if (sources.add(input.source())) {
                        Declared capped = new Declared(Optional.empty(), Map.of(Placement.MAX_BATCH, "20"), Map.of());
                        List<Target> targets = sources.stream()
                                .map(name ->
                                        Target.parse(name + "=" + name + ":1").withDiscovered(capped))
                                .toList();
                        pipeline.accept(new Input.SiteChanged(
                                input.time(),
                                Fixtures.SITE.withTargets(targets).withSloAndPrice(slo, OptionalDouble.empty()),
                                true));
                    }
                    pipeline.accept(input);
                },
                time -> seen.add(pipeline.snapshot(pipeline.latestTime())));
        return seen;
    }

    private static Stream<Incident> alarms(Snapshot snapshot) {
        return snapshot.openIncidents().stream().filter(incident -> incident.currentSeverity() != Severity.INFO);
    }

    private static Set<String> advice(List<Snapshot> seen) {
        return seen.stream()
                .flatMap(ForecastTest::alarms)
                .flatMap(incident -> IncidentWording.sentences(incident.explanation()).actions().stream())
                .collect(Collectors.toSet());
    }

    @Test
    void aRisingLoadIsOneIncidentThatOpensBeforeItsQueue() {
        List<Snapshot> seen = watch(ramp(7.5), Fixtures.SITE.slo());
        Snapshot first = seen.stream()
                .filter(snapshot -> alarms(snapshot).findAny().isPresent())
                .findFirst()
                .orElseThrow();
        Incident warning = alarms(first).findFirst().orElseThrow();
        long queued = seen.stream()
                .filter(snapshot -> alarms(snapshot)
                        .anyMatch(incident -> !incident.explanation().isForecast()))
                .findFirst()
                .orElseThrow()
                .time();
        assertThat(queued - first.time()).isGreaterThan(30_000);
        assertThat(IncidentWording.headline(warning))
                .startsWith("Rising load on ")
                .contains("will not fit inside the SLO in about");
        assertThat(IncidentWording.headline(IncidentV1.from(warning, IncidentWording::sentences, new IdMapper())
                        .toModel(new IdMapper())))
                .as("as history and an attached console have it")
                .isEqualTo(IncidentWording.headline(warning));
        assertThat(seen.stream()
                        .flatMap(ForecastTest::alarms)
                        .map(Incident::key)
                        .distinct())
                .hasSize(1);
        assertThat(advice(seen))
                .anyMatch(
                        action -> action.matches(
                                "Add \\d replicas?, or shed load at the gateway. Inside the SLO, \\d replicas can serve about .*"));
    }

    @Test
    void aRiseThatEndsWellShortOfTheKneeRaisesNothing() {
        List<Snapshot> seen = watch(ramp(2.8), Fixtures.SITE.slo());
        assertThat(seen.stream().flatMap(ForecastTest::alarms)).isEmpty();
        assertThat(seen.get(seen.size() - 1).pools()).singleElement().satisfies(pool -> {
            assertThat(pool.rate()).isCloseTo(5.6, within(1.2));
            assertThat(pool.headroom().low()).isPositive();
        });
    }

    @ParameterizedTest
    @CsvSource({
        "3, 1.5, The 2 other replicas can take its traffic",
        "2, 4, Add a replica first",
        "1, 2, no other healthy replica"
    })
    void theAdviceToDrainSaysWhetherTheRestCanTakeIt(int replicas, double rate, String words) {
        Scenario scenario = Outcome.scenarioOf("""
                version: 1
                replicas: %d
                duration: 170 s
                settings: {rate: %s, max-batch: 20}
                faults: [{at: 120 s, for: 50 s, replica: 0, settings: {clock: 40%%}}]
                """.formatted(replicas, rate));
        List<Snapshot> seen = watch(scenario, Fixtures.SITE.slo());
        assertThat(advice(seen)).anyMatch(action -> action.contains(words));
        assertThat(seen.get(seen.size() - 1).pools())
                .singleElement()
                .satisfies(pool -> assertThat(pool.faulty()).hasSize(1));
    }

    @Test
    void aModelIsJudgedByItsOwnSlo() {
        Scenario healthy = Outcome.scenarioOf("version: 1\nreplicas: 1\nduration: 60 s\nsettings: {rate: 2}\n");
        Slo usual = Fixtures.SITE.slo();
        String model = watch(healthy, usual).get(5).replicas().get(0).model();
        Slo strict = usual.withLimits(List.of(new Slo.Limit(Kpi.ITL, 0.95, 0.002, 0.004)));
        assertThat(watch(healthy, usual.with(usual.period(), Map.of(model, strict))).stream()
                        .flatMap(ForecastTest::alarms))
                .isNotEmpty();
        assertThat(watch(healthy, usual.with(usual.period(), Map.of("another", strict))).stream()
                        .flatMap(ForecastTest::alarms))
                .isEmpty();
    }
}
