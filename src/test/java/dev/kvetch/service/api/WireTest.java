package dev.kvetch.service.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.kvetch.Fixtures;
import dev.kvetch.Script;
import dev.kvetch.cli.InProcess;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.FileOrigin;
import dev.kvetch.config.workload.Lengths;
import dev.kvetch.config.workload.PromptFile;
import dev.kvetch.config.workload.RequestTrace;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Message;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.View;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.document.SnapshotText;
import dev.kvetch.present.json.IncidentJson;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.storage.format.SweepSloV1;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.ui.screen.Replays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An attached console must show the figures that the service has, to the digit. */
class WireTest {
    private static final List<View> VIEWS = List.of(
            new View(Scope.FLEET, Duration.ofMinutes(2)), new View(Scope.replica("vllm-0"), Duration.ofMinutes(15)));

    @TempDir
    Path folder;

    private Optional<Snapshot> sent = Optional.empty();
    private Optional<Snapshot> received = Optional.empty();
    private int lastBytes;

    private Snapshot across(Snapshot snapshot) throws IOException {
        byte[] fleet = Wire.packed(FleetV1.from(snapshot, sent));
        byte[] focus = Wire.packed(FocusV1.from(snapshot.focus().orElseThrow(), sent.flatMap(Snapshot::focus)));
        List<byte[]> lines =
                Wire.unpacked(new okio.Buffer().write(focus).write(fleet).readByteArray());
        Snapshot arrived = Wire.read(lines.get(0), FocusV1.class)
                .on(
                        Wire.read(lines.get(1), FleetV1.class).toModel(received, snapshot.slo()),
                        received.flatMap(Snapshot::focus));
        sent = Optional.of(snapshot);
        received = Optional.of(arrived);
        lastBytes = fleet.length;
        return arrived;
    }

    /** All that a screen can show of it, with each figure as it is written there. */
    private static List<String> shown(Snapshot snapshot) {
        Focus focus = snapshot.focus().orElseThrow();
        List<String> lines =
                new ArrayList<>(SnapshotText.of(snapshot, "", Times.UTC).lines().toList());
        snapshot.replicas().stream()
                .flatMap(replica -> Stream.concat(Stream.of(replica), replica.ranks().stream()))
                .forEach(replica -> {
                    lines.add(replica.name() + " " + replica.state() + " " + replica.part() + " " + replica.gpus() + " "
                            + figures(replica.readings()));
                    Stream.of(Kpi.values())
                            .forEach(kpi -> lines.add(replica.sources().of(kpi).toString()));
                });
        snapshot.gpus()
                .forEach(gpu -> lines.add(gpu.name()
                        + gpu.replicas()
                        + gpu.age()
                        + figures(gpu.readings())
                        + gpu.sources().of(Kpi.GPU_UTIL)));
        snapshot.incidents().forEach(incident -> lines.add(Json.line(IncidentJson.of(incident))));
        lines.add(focus.scope() + " " + focus.span() + " " + focus.members().size() + focus.remarks()
                + snapshot.events() + figures(focus.now()));
        new TreeMap<>(focus.models()).forEach((model, its) -> lines.add(model + figures(its)));
        focus.trend()
                .forEach(point -> lines.add(point.time() + " " + point.format(Kpi.TTFT, Stat.P95) + " "
                        + point.format(Kpi.OUTPUT_TOKENS, Stat.MEAN)));
        return lines;
    }

    private static List<String> figures(Readings readings) {
        return Stream.of(Kpi.values())
                .map(kpi -> readings.get(kpi) instanceof Reading.Missing missing
                        ? missing.toString()
                        : readings.format(kpi, Stat.MEAN) + "/" + readings.format(kpi, Stat.P95))
                .toList();
    }

    private void compare(Path recording) throws IOException {
        Pipeline pipeline = new Pipeline(
                Fixtures.PROFILES, Fixtures.SITE.withSloAndPrice(Fixtures.SITE.slo(), OptionalDouble.of(2)), true);
        List<Input> inputs = new ArrayList<>();
        RecordingReader.read(recording, inputs::add);
        long next = inputs.get(0).time() + 900;
        int round = 0;
        for (Input input : inputs) {
            if (input.time() > next) {
                pipeline.tick(next);
                // A console that is busy skips some.
                if (++round % 7 != 0) {
                    Snapshot snapshot = pipeline.snapshot(next, VIEWS.get(round / 25 % 2));
                    Snapshot arrived = across(snapshot);
                    if (round % 10 == 1) {
                        assertThat(shown(arrived)).isEqualTo(shown(snapshot));
                    }
                }
                next += 1000;
            }
            pipeline.accept(input);
        }
        assertThat(pipeline.incidents()).isNotEmpty();
    }

    @Test
    void aRealVllmInOverloadLooksTheSameAndCostsOneFrameARound() throws IOException {
        compare(Fixtures.resource("traces/vllm-03.jsonl.gz"));

        assertThat(lastBytes).isLessThan(4000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rank-stall", "lost-replica", "kv-transfer"})
    void soDoRanksRoutersGpusAndAReplicaThatIsLost(String scenario) throws IOException {
        Path recording = folder.resolve("fleet.jsonl");
        assertThat(InProcess.run(
                                folder,
                                List.of("simulate", scenario, "--for", "130s", "--record", recording.toString()))
                        .status())
                .isZero();

        compare(recording);
    }

    /** A console and a service of different releases must understand each other. */
    @Test
    void anAnswerOfVersionOneIsRead() throws IOException {
        List<byte[]> lines = Wire.unpacked(Files.readAllBytes(Fixtures.resource("formats/live-v1.jsonl.gz")));
        LiveV1.Answer answer = Wire.read(lines.get(0), LiveV1.Answer.class);
        Site site = answer.site().orElseThrow().toModel();

        Snapshot snapshot = answer.focus()
                .orElseThrow()
                .on(Wire.read(lines.get(1), FleetV1.class).toModel(Optional.empty(), site.slo()), Optional.empty());

        assertThat(site.targets()).map(Target::name).containsExactly("vllm-0", "vllm-1", "vllm-2", "vllm-3", "dcgm");
        assertThat(snapshot.replicas())
                .hasSize(4)
                .allMatch(replica -> replica.readings().get(Kpi.TTFT) instanceof Reading.Spread);
        // It sends no limits, and without them no request is called good.
        assertThat(snapshot.replicas()).allSatisfy(replica -> {
            assertThat(replica.sources().reader().options().ttftLimit()).isEmpty();
            assertThat(replica.readings().get(Kpi.COST_PER_GOOD_REQUEST)).isInstanceOf(Reading.Missing.class);
        });
        assertThat(snapshot.gpus())
                .hasSize(4)
                .allMatch(gpu -> gpu.readings().get(Kpi.GPU_POWER).figure() > 0);
        assertThat(snapshot.focus().orElseThrow().trend())
                .isNotEmpty()
                .allMatch(point -> point.get(Kpi.OUTPUT_TOKENS).figure() > 0);
        assertThat(snapshot.incidents())
                .anyMatch(incident -> incident.cause() == Cause.KV_PRESSURE
                        && incident.acknowledgement().isPresent());
    }

    static Stream<Workload> workloads() {
        FileOrigin origin = new FileOrigin("f", true, List.of("not sent: id"));
        return Stream.of(
                new Workload.Generated(Lengths.parse("100~50", 900), Lengths.fixed(8), 0.25, 3, "on a"),
                new RequestTrace(origin, List.of(new RequestTrace.Arrival(2, 0, 600, 5, List.of(0L, 7L)))),
                new PromptFile(
                        origin,
                        List.of(new PromptFile.Prompt(
                                3,
                                List.of(new PromptFile.Turn(
                                        List.of(new Message("user", "Why?", "{\"name\":\"ann\"}")), 9)),
                                "lora",
                                BodyFields.parse("{\"top_p\":1}")))));
    }

    @ParameterizedTest
    @MethodSource("workloads")
    void aSweepReachesTheServiceWholeAndWithItsOwnStepsNeedsNoUpperLimit(Workload workload) {
        Target target = Target.parse("gpu:8000");
        Slo slo = SweepSloV1.from(Fixtures.SITE.slo()).toModel();
        SweepPlan plan = new SweepPlan(
                target,
                new ProbeSpec(ProbeSpec.Api.CHAT, "m", "", 0, 1, Duration.ofSeconds(30)),
                workload,
                BodyFields.parse("{\"temperature\":0}"),
                42,
                LoadKind.CONCURRENCY,
                List.of(1.0, 2.0),
                0,
                Duration.ofSeconds(2),
                Duration.ofSeconds(10),
                new SweepTerms(
                        "Launch",
                        "ann",
                        slo,
                        OptionalDouble.of(2),
                        OptionalDouble.empty(),
                        OptionalDouble.of(12),
                        Map.of("GPU", "L4")));

        assertThat(Wire.read(Wire.json(SweepPlanV1.from(plan, Set.of())), SweepPlanV1.class)
                        .toModel(name -> target))
                .usingRecursiveComparison()
                .withEqualsForType(Object::equals, Target.class)
                .isEqualTo(plan);
    }

    @Test
    void theCostOfAGoodRequestIsTheServicesAlsoWhileAReplicaIsDown() throws IOException {
        Script script = new Script(Fixtures.SITE
                .withSloAndPrice(Fixtures.SITE.slo(), OptionalDouble.of(36))
                .withTargets(Stream.of("a:1", "b:1", "c:1")
                        .map(Target::parse)
                        .map(one -> new Target(
                                one.name(),
                                one.address(),
                                one.access(),
                                new Target.Hardware(List.of(), "", OptionalInt.of(1), OptionalDouble.empty())))
                        .toList()));
        script.scrape("c:1", Replays.body(0, 0, 0));
        for (int second = 0; second <= 40; second++) {
            script.after(1)
                    .scrape("a:1", Replays.body(10 * second, 4 * second, 0))
                    .scrape("b:1", Replays.body(4 * second, 0, 0))
                    .fail("c:1");
        }
        Snapshot snapshot = script.snapshot().withFocus(script.focus(Scope.FLEET, Duration.ZERO));

        assertThat(across(snapshot)
                        .focus()
                        .orElseThrow()
                        .now()
                        .get(Kpi.COST_PER_GOOD_REQUEST)
                        .figure())
                .isCloseTo(0.03 / 10, within(1e-6));
    }
}
