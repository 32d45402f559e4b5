package dev.kvetch.ingest.frames;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.config.site.Access;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Synthetic scrapes, for what no capture covers: the 4.9 names, XIDs, throttling and ties. */
class GpusTest {
    private static final String ENGINE =
            "vllm:num_requests_running 1\nvllm:generation_tokens_total %d\nvllm:request_success_total{finished_reason=\"stop\"} %d\n";

    private static String gpu(int index, String more, String... fields) {
        return Arrays.stream(fields)
                .map(field -> "DCGM_FI_"
                        + field.replace(" ", "{gpu=\"" + index + "\",UUID=\"GPU-00000000-" + index + "\"" + more + "} ")
                        + "\n")
                .collect(joining());
    }

    private static Readings first(Script script) {
        return script.snapshot().gpus().get(0).readings();
    }

    private static Script watching(Target... targets) {
        return new Script(Fixtures.SITE
                .withTargets(List.of(targets))
                .withSloAndPrice(Fixtures.SITE.slo(), OptionalDouble.of(3.6)));
    }

    @Test
    void theNamesAndUnitsOfExporter49ReadLikeTheOldOnes() {
        Readings before = first(new Script()
                .scrape(gpu(
                        0,
                        "",
                        "DEV_GPU_UTIL 87",
                        "DEV_FB_USED 1024",
                        "DEV_FB_TOTAL 4096",
                        "DEV_SM_CLOCK 1410",
                        "PROF_DRAM_ACTIVE 0.5",
                        "DEV_POWER_USAGE 300")));
        Readings after = first(new Script()
                .scrape(gpu(
                        0,
                        "",
                        "DEV_GPU_UTIL_RATIO 0.87",
                        "DEV_FB_USED_BYTES 1073741824",
                        "DEV_FB_CAPACITY_BYTES 4294967296",
                        "DEV_SM_CLOCK_HERTZ 1.41e9",
                        "PROF_DRAM_UTIL_RATIO 0.5",
                        "DEV_BOARD_POWER_WATTS 300")));
        assertThat(after).isEqualTo(before);
        assertThat(after.get(Kpi.GPU_MEMORY_USAGE).figure()).isEqualTo(0.25);
    }

    @Test
    void theRatioNameBesideOldCompanionsIsStillAPercentage() {
        assertThat(first(new Script().scrape(gpu(0, "", "DEV_GPU_UTIL_RATIO 1", "DEV_SM_CLOCK 1410")))
                        .get(Kpi.GPU_UTIL)
                        .figure())
                .isEqualTo(0.01);
    }

    @Test
    void blankMarksAreUnknownAndLargeValuesAreNot() {
        Readings readings = first(new Script()
                .scrape(gpu(
                        0,
                        "",
                        "DEV_GPU_TEMP 2147483634",
                        "DEV_POWER_USAGE 140737488355328.0",
                        "DEV_FB_USED_BYTES 42949672960")));
        assertThat(List.of(readings.get(Kpi.GPU_TEMPERATURE), readings.get(Kpi.GPU_POWER)))
                .allMatch(Reading.Missing.class::isInstance);
        assertThat(readings.get(Kpi.GPU_MEMORY_USED).figure()).isEqualTo(42949672960.0);
    }

    @Test
    void onlyAChangeOfXidOrOfThrottlingIsAnEvent() {
        Script script = new Script();
        for (String state : List.of("31 1", "31 4", "79 4", "79 36", "79 36", "79 0")) {
            script.after(1)
                    .scrape(gpu(
                            0,
                            "",
                            "DEV_XID_ERRORS " + state.substring(0, 2),
                            "DEV_CLOCK_THROTTLE_REASONS " + state.substring(3)));
        }
        assertThat(script.snapshot().events())
                .extracting(Event::text)
                .containsExactly(
                        "XID 79: the GPU fell off the bus; reboot the host",
                        "Throttled: power cap, too hot",
                        "Throttling ended");
    }

    @Test
    void valuesHaveAnAgeAndTurnStaleWhenTheExporterFreezes() {
        Script script = new Script().scrape(gpu(0, "", "DEV_GPU_UTIL 50", "DEV_TOTAL_ENERGY_CONSUMPTION 1000"));
        assertThat(script.snapshot().gpus().get(0).age()).isEmpty();
        for (int second = 0; second <= 100; second++) {
            script.after(1).scrape(gpu(0, "", "DEV_GPU_UTIL 50", "DEV_TOTAL_ENERGY_CONSUMPTION 2000"));
            if (second == 29) {
                assertThat(script.snapshot().gpus().get(0).age()).hasValue(29);
                assertThat(first(script).get(Kpi.GPU_UTIL).figure()).isEqualTo(0.5);
            }
        }
        assertThat(((Reading.Missing) first(script).get(Kpi.GPU_UTIL)).reason()).isEqualTo(Reading.Reason.STALE);
    }

    @Test
    void gpusOnTheEnginesHostAreItsOwnAndGiveItsEconomics() {
        Script script = watching(Target.parse("gpu-3:8000"), Target.parse("gpu-3:9400"), Target.parse("gpu-4:8000"));
        for (int second = 0; second <= 10; second++) {
            script.after(1)
                    .scrape("gpu-3:9400", gpu(0, "", "DEV_POWER_USAGE 200") + gpu(1, "", "DEV_POWER_USAGE 300"))
                    .scrape("gpu-3:8000", ENGINE.formatted(1000 * second, 4 * second))
                    .scrape("gpu-4:8000", ENGINE.formatted(0, 0));
        }
        assertThat(script.snapshot().replicas())
                .extracting(replica -> replica.gpus().size())
                .containsExactly(2, 0);
        assertThat(script.figure(Kpi.COST_PER_MILLION_TOKENS)).isCloseTo(2, within(1e-9));
        assertThat(script.figure(Kpi.COST_PER_REQUEST)).isCloseTo(0.0005, within(1e-12));
        assertThat(script.figure(Kpi.TOKENS_PER_JOULE)).isCloseTo(2, within(1e-9));
        assertThat(script.figure(Kpi.OUTPUT_TOKENS_PER_GPU)).isEqualTo(500);
        assertThat(script.figure(Kpi.GPU_HOURS)).isCloseTo(20 / 3600.0, within(1e-12));
        assertThat(script.focus(Scope.FLEET, Duration.ofMinutes(2)).now().get(Kpi.COST_PER_MILLION_TOKENS))
                .as("one replica's GPUs are unknown")
                .isInstanceOf(Reading.Missing.class);
    }

    @Test
    void enginesThatShareAHostAreTiedByPodOrByTheSiteAndNeverByGuess() {
        Target listed = Target.parse("listed=h:8001");
        Script script = watching(
                Target.parse("pod-a=h:8000"),
                new Target(
                        "listed",
                        listed.address(),
                        Access.OPEN,
                        new Target.Hardware(List.of("1"), "", OptionalInt.empty(), OptionalDouble.empty())),
                Target.parse("x=h:8002"),
                Target.parse("y=h:8003"),
                Target.parse("dcgm=h:9400"));
        script.scrape(
                "dcgm",
                gpu(0, ",pod=\"pod-a\"", "DEV_GPU_UTIL 1")
                        + gpu(1, "", "DEV_GPU_UTIL 1")
                        + gpu(2, "", "DEV_GPU_UTIL 1")
                        + gpu(3, "", "DEV_GPU_UTIL 1"));
        List.of("pod-a", "listed", "x", "y").forEach(name -> script.scrape(name, ENGINE.formatted(0, 0)));
        assertThat(script.snapshot().replicas())
                .extracting(ReplicaStatus::gpus)
                .containsExactly(List.of("GPU-00000000-0"), List.of("GPU-00000000-1"), List.of(), List.of());
    }

    @Test
    void migInstancesShareTheirCardsPowerAndAddTheirMemory() {
        Script script = watching(Target.parse("h:8000"), Target.parse("h:9400"));
        String slices = IntStream.of(1, 2)
                .mapToObj(id -> gpu(
                        0,
                        ",GPU_I_ID=\"" + id + "\",GPU_I_PROFILE=\"3g.40gb\"",
                        "DEV_POWER_USAGE 250",
                        "DEV_FB_USED 1024",
                        "DEV_GPU_UTIL 0",
                        "PROF_GR_ENGINE_ACTIVE 0.8"))
                .collect(joining());
        script.scrape("h:9400", slices).scrape("h:8000", ENGINE.formatted(0, 0));
        assertThat(List.of(
                        script.figure(Kpi.GPU_POWER), script.figure(Kpi.GPU_MEMORY_USED), script.figure(Kpi.GPU_UTIL)))
                .containsExactly(250.0, 0x1p31, 0.8);
    }

    @Test
    void replicasThatShareACardShareItsPower() {
        Script script = watching(Target.parse("a=h:8000"), Target.parse("b=h:8001"), Target.parse("h:9400"));
        for (int second = 0; second < 4; second++) {
            script.after(1)
                    .scrape("h:9400", gpu(0, "", "DEV_POWER_USAGE 400"))
                    .scrape("a", ENGINE.formatted(1000 * second, 0))
                    .scrape("b", ENGINE.formatted(1000 * second, 0));
        }
        assertThat(script.figure(Kpi.TOKENS_PER_JOULE)).isCloseTo(5, within(0.01));
    }

    @Test
    void theExportersOwnPodIsNoWorkload() {
        Script script = new Script()
                .scrape(gpu(0, ",pod=\"exporter\",exported_pod=\"chat\"", "DEV_GPU_UTIL 1")
                        + gpu(1, ",pod=\"exporter\"", "DEV_GPU_UTIL 0"));
        assertThat(script.snapshot().gpus())
                .extracting(gpu -> gpu.device().pods())
                .containsExactly(Set.of("chat"), Set.of());
    }

    @Test
    void aLostExporterLeavesNoOldValueOnItsReplica() {
        Script script = watching(Target.parse("h:8000"), Target.parse("h:9400"));
        script.scrape("h:9400", gpu(0, "", "DEV_GPU_UTIL 90"))
                .scrape("h:8000", ENGINE.formatted(0, 0))
                .after(1)
                .fail("h:9400")
                .scrape("h:8000", ENGINE.formatted(9, 0));
        assertThat(script.whyMissing(Kpi.GPU_UTIL)).isEqualTo(Reading.Reason.UNREACHABLE);
    }

    @Test
    void amdsPrefixAndItsZeroesAreUnderstood() {
        Readings readings = first(new Script()
                .scrape(Stream.of(
                                "gfx_activity 40",
                                "package_power 0",
                                "average_package_power 310",
                                "used_vram 1024",
                                "violation_socket_thermal_residency_percentage 60")
                        .map(field -> "amd_gpu_"
                                + field.replace(" ", "{gpu_id=\"0\",hostname=\"h\",gpu_partition_id=\"0\"} "))
                        .collect(joining("\n"))));
        assertThat(List.of(
                        readings.get(Kpi.GPU_UTIL).figure(),
                        readings.get(Kpi.GPU_POWER).figure(),
                        readings.get(Kpi.GPU_MEMORY_USED).figure()))
                .containsExactly(0.4, 310.0, 0x1p30);
        assertThat(readings.format(Kpi.GPU_THROTTLE, Stat.MEAN)).isEqualTo("too hot");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kvetch-counters.csv", "kvetch-counters-4.9.csv"})
    void theShippedCountersFilesSwitchEveryGpuKpiOn(String file) throws IOException {
        String[] fields = Files.readAllLines(Path.of("packaging/dcgm", file)).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.substring("DCGM_FI_".length(), line.indexOf(',')) + " 1")
                .toArray(String[]::new);
        assertThat(first(new Script().scrape(gpu(0, "", fields))).byKpi().values())
                .hasSameSizeAs(Kpi.in(Kpi.Group.GPU))
                .noneMatch(Reading.Missing.class::isInstance);
    }

    private static String violations(String kind, String limit, long value) {
        return Stream.of("processor_hot", "ppt", "socket_thermal", "vr_thermal", "hbm_thermal")
                .map(name -> "amd_gpu_violation_" + name + "_residency_" + kind + "{gpu_id=\"0\",hostname=\"h\"} "
                        + ((kind.equals("accumulated") ? 7000 : 0) + (name.equals(limit) ? value : 0)))
                .collect(joining("\n"));
    }

    private static String throttling(Script script) {
        Reading reading = first(script).get(Kpi.GPU_THROTTLE);
        return reading instanceof Reading.Missing ? "unknown" : Throttle.describe((long) reading.figure());
    }

    @ParameterizedTest
    @CsvSource({
        "processor_hot, too hot",
        "socket_thermal, too hot",
        "vr_thermal, too hot",
        "hbm_thermal, too hot",
        "ppt, power cap"
    })
    void eachLimitOfAnAmdCardCountsByItsShareOrByTheRiseOfItsCounter(String limit, String words) {
        assertThat(throttling(new Script().scrape(violations("percentage", limit, 12))))
                .isEqualTo(words);

        Script hypervisor = new Script().scrape(violations("accumulated", limit, 0));
        assertThat(throttling(hypervisor)).isEqualTo("unknown");
        assertThat(throttling(hypervisor.after(1).scrape(violations("accumulated", limit, 0))))
                .isEqualTo("none");
        for (int second = 0; second < 30; second++) {
            assertThat(throttling(hypervisor.after(1).scrape(violations("accumulated", limit, 40))))
                    .isEqualTo(words);
        }
        assertThat(throttling(hypervisor.after(1).scrape(violations("accumulated", limit, 40))))
                .isEqualTo("none");
        assertThat(hypervisor.snapshot().events())
                .extracting(Event::text)
                .isEqualTo(limit.equals("ppt") ? List.of() : List.of("Throttled: too hot", "Throttling ended"));
    }

    @Test
    void anAmdCounterThatFellOrRoseDuringAnOutageIsNoThrottlingNow() {
        Script script = new Script();
        IntStream.range(0, 5).forEach(second -> script.after(1).scrape(violations("accumulated", "vr_thermal", 40)));

        assertThat(throttling(script.after(1).scrape(violations("accumulated", "vr_thermal", 0))))
                .isEqualTo("none");
        assertThat(throttling(script.after(600).scrape(violations("accumulated", "vr_thermal", 90))))
                .isEqualTo("unknown");
    }
}
