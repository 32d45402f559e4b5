package dev.kvetch.runtime.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import dev.kvetch.config.file.Yaml;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.present.wording.Times;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import dev.kvetch.runtime.run.ClockJumpDetector;
import dev.kvetch.runtime.run.HistoryWriter;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.runtime.run.ReplaySource;
import dev.kvetch.runtime.run.VirtualFeed;
import dev.kvetch.service.export.Exporter;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.storage.recording.RecordingReader;
import dev.kvetch.storage.recording.RecordingWriter;
import dev.kvetch.training.fleet.VirtualScraper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** History as a console uses it, on a real vLLM's recording and on the simulator. */
class SiteHistoryTest {
    private static final Site SITE = Fixtures.SITE.withTargets(List.of(Target.parse("vllm-0=gpu-3.corp.example:8000")));
    private static final long EPOCH = 1_800_000_000_000L;

    @TempDir
    Path folder;

    private static List<Input> recorded(String name) throws IOException {
        List<Input> entries = new ArrayList<>();
        RecordingReader.read(Fixtures.resource("traces/" + name + ".jsonl.gz"), entries::add);
        return entries;
    }

    private static Span spanOf(List<Input> entries) {
        return new Span(
                entries.get(0).time() - 1, entries.get(entries.size() - 1).time());
    }

    private Pipeline watch(List<Input> entries) {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, SITE, true);
        try (SiteHistory archive = SiteHistory.of(new Home(folder), SITE)) {
            HistoryWriter.follow(pipeline, archive, IncidentWording::sentences);
            entries.forEach(pipeline::accept);
            pipeline.reportIncidents();
        }
        return pipeline;
    }

    private static List<List<Incident.Verdict>> verdicts(List<Incident> incidents) {
        return incidents.stream().map(Incident::verdicts).toList();
    }

    private static List<Incident> diagnosed(Path recording) throws IOException {
        Pipeline pipeline = new Pipeline(Fixtures.PROFILES, Fixtures.SITE, false);
        assertThat(Replay.run(ReplaySource.of(recording), pipeline, UnaryOperator.identity())
                        .warnings())
                .isEmpty();
        return pipeline.review();
    }

    @Test
    void afterARestartThePastHasTheSameFiguresAndTheVerdictOfItsTime() throws IOException {
        List<Input> entries = recorded("vllm-03");
        List<Input> firstPart = entries.subList(0, 88);
        Pipeline live = new Pipeline(Fixtures.PROFILES, SITE, true);
        firstPart.forEach(live::accept);
        Snapshot then = live.snapshot(spanOf(firstPart).to());
        watch(entries);
        try (SiteHistory archive = SiteHistory.of(new Home(folder), SITE)) {
            Snapshot past = archive.at(Scope.FLEET, spanOf(firstPart), false);
            for (Kpi kpi : Kpi.values()) {
                assertThat(past.focus().orElseThrow().now().format(kpi, Stat.MEAN))
                        .as(kpi.id())
                        .isEqualTo(then.replicas().get(0).readings().format(kpi, Stat.MEAN));
            }
            assertThat(past.openIncidents())
                    .singleElement()
                    .extracting(Incident::verdicts)
                    .isEqualTo(then.openIncidents().get(0).verdicts());
            assertThat(past.focus().orElseThrow().trend()).hasSizeGreaterThan(70);
            assertThat(archive.at(Scope.FLEET, spanOf(entries.subList(0, 50)), true)
                            .openIncidents())
                    .isEmpty();
            assertThat(archive.at(Scope.FLEET, spanOf(entries).widened(0, 3_600_000), true)
                            .openIncidents())
                    .extracting(Incident::cause)
                    .containsExactly(Cause.LOAD);
            assertThat(archive.at(Scope.FLEET, spanOf(entries).widened(0, 60_000), false)
                            .replicas())
                    .extracting(ReplicaStatus::health)
                    .containsExactly(Health.UNKNOWN);
        }
        try (SiteHistory another =
                SiteHistory.of(new Home(folder), SITE.withTargets(List.of(Target.parse("vllm-0=elsewhere:8000"))))) {
            assertThat(another.isEmpty(spanOf(entries))).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"vllm-01", "vllm-03", "vllm-07", "vllm-08", "vllm-09"})
    void anExportGivesTheVerdictsThatWereGivenLive(String name) throws IOException {
        List<Input> entries = recorded(name);
        List<Incident> live = watch(entries).review();
        try (SiteHistory archive = SiteHistory.of(new Home(folder), SITE)) {
            Exporter.write(archive, spanOf(entries), folder.resolve("out.jsonl.gz"), false, Times.UTC);
        }
        assertThat(verdicts(diagnosed(folder.resolve("out.jsonl.gz")))).isEqualTo(verdicts(live));
    }

    @Test
    void theBaselineIsBackAfterARestartAndTravelsWithAnExport() throws IOException {
        SimulatedFleet fleet = new SimulatedFleet(
                Scenario.read(
                        "test",
                        Yaml.read("test.yaml", "faults: {at: 300, for: 9h, settings: {clock: 55%}}".getBytes(UTF_8))),
                1,
                -30,
                EPOCH);
        List<Input> before = new ArrayList<>();
        List<Input> after = new ArrayList<>();
        VirtualScraper.run(fleet, EPOCH, 0, 240, Duration.ofSeconds(1), before::add, time -> {});
        VirtualScraper.run(fleet, EPOCH, 7200, 7260, Duration.ofSeconds(1), after::add, time -> {});
        Stream.of(before, after)
                .forEach(entries ->
                        entries.removeIf(entry -> !((Scrape) entry).source().equals("vllm-0")));
        watch(before);
        Pipeline forgetful = new Pipeline(Fixtures.PROFILES, SITE, false);
        after.forEach(forgetful::accept);
        assertThat(forgetful.incidents()).isEmpty();

        Pipeline restarted;
        try (VirtualFeed feed = new VirtualFeed(SITE, SiteHistory.of(new Home(folder), SITE))) {
            after.forEach(feed::give);
            restarted = feed.pipeline;
            Exporter.write(
                    feed.runner.history().orElseThrow(), spanOf(after), folder.resolve("out.jsonl"), false, Times.UTC);
        }
        assertThat(restarted.incidents()).extracting(Incident::cause).containsExactly(Cause.SLOW_DEVICE);
        assertThat(verdicts(diagnosed(folder.resolve("out.jsonl")))).isEqualTo(verdicts(restarted.incidents()));
    }

    @Test
    void aClockThatJumpsMakesAGapAndNoSpikeLiveAndInTheRecording() throws IOException {
        ClockJumpDetector clock = new ClockJumpDetector();
        assertThat(List.of(
                        clock.jumped(5000, 0),
                        clock.jumped(6010, 1000),
                        clock.jumped(6100, 2000),
                        clock.jumped(900_000, 3000)))
                .containsExactly(false, false, true, true);
        assertThat(List.of(clock.distrusts(6200, 900_010, 3010), clock.distrusts(900_005, 900_010, 3010)))
                .containsExactly(true, false);

        List<Input> entries = recorded("vllm-09");
        for (long jump : List.of(-900L, -3_600_000L, 20_000L)) {
            Path file = folder.resolve("jump" + jump + ".jsonl");
            try (RecordingWriter writer = new RecordingWriter(file)) {
                entries.subList(0, 40).forEach(writer::write);
                writer.write(new Input.ClockJump(entries.get(40).time() + jump));
                entries.subList(40, 60).forEach(entry -> writer.write(((Scrape) entry).at(entry.time() + jump)));
            }
            List<Frame> frames = new ArrayList<>();
            Pipeline pipeline = new Pipeline(Fixtures.PROFILES, SITE, false);
            pipeline.listen(event -> {
                if (event instanceof PipelineEvent.Observed observed) {
                    frames.add(observed.observation().frame());
                }
            });
            assertThat(Replay.run(ReplaySource.of(file), pipeline, UnaryOperator.identity())
                            .warnings())
                    .isEmpty();
            assertThat(frames)
                    .hasSize(60)
                    .allMatch(frame -> frame.seconds() == 0 || Math.abs(frame.seconds() - 1) < 0.1);
            assertThat(frames.get(40).has(Signal.OUTPUT_TOKENS)).isFalse();
            assertThat(pipeline.incidents()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"html", "md", "csv", "jsonl"})
    void exportsKeepHostileNamesAsTextAndCanHideHosts(String ending) throws IOException {
        List<Input> entries = new ArrayList<>(recorded("vllm-03").stream()
                .<Input>map(entry -> new Scrape.Body(
                        entry.time(),
                        "vllm-0",
                        0,
                        new String(((Scrape.Body) entry).text(), UTF_8)
                                .replace("standin-8b", "=cmd()<script>|x")
                                .getBytes(UTF_8)))
                .toList());
        entries.add(
                50,
                new Input.Marked(
                        new Event(entries.get(50).time(), "", Event.Kind.NOTE, "rebooted GPU-3.corp.example")));
        watch(entries);
        Path file = folder.resolve("out." + ending);
        try (SiteHistory archive = SiteHistory.of(new Home(folder), SITE)) {
            Exporter.write(archive, spanOf(entries), file, true, Times.UTC);
        }
        String text = Fixtures.text(file);
        assertThat(text).contains("target-1").doesNotContainIgnoringCase("corp.example", "vllm-0");
        switch (ending) {
            case "html" ->
                assertThat(text)
                        .contains("=cmd()&lt;script&gt;", "rebooted host-1", "<svg")
                        .doesNotContain("<script");
            case "md" -> assertThat(text).contains("=cmd()&lt;script&gt;\\|x").doesNotContain("<script");
            case "csv" -> assertThat(text).contains(",'=cmd()").doesNotContain(",=cmd");
            default -> assertThat(diagnosed(file)).extracting(Incident::source).containsExactly("target-1");
        }
    }

    @Test
    void aRecordingThatBeginsMidwayGivesTheLiveVerdicts() throws IOException {
        List<Input> entries = recorded("vllm-07");
        Pipeline live;
        try (VirtualFeed feed = new VirtualFeed(SITE, SiteHistory.scratch(SITE, false))) {
            live = feed.pipeline;
            entries.subList(0, 88).forEach(feed::give);
            feed.runner.events(feed.runner.recordFromNow(folder.resolve("midway.jsonl")));
            entries.stream().skip(88).forEach(feed::give);
        }
        assertThat(diagnosed(folder.resolve("midway.jsonl"))).singleElement().satisfies(incident -> {
            assertThat(incident.verdicts()).isEqualTo(live.review().get(0).verdicts());
            assertThat(IncidentWording.headline(incident))
                    .isEqualTo(IncidentWording.headline(live.review().get(0)));
        });
    }

    @Test
    void anOutageCountsAgainstTheSloAndOneSlipOfTimeCostsOneLine() throws IOException {
        List<Input> entries = recorded("vllm-09");
        Path file = folder.resolve("down.jsonl");
        try (RecordingWriter writer = new RecordingWriter(file)) {
            IntStream.range(0, 80)
                    .forEach(i -> writer.write(
                            i >= 40
                                    ? new Scrape.Failure(
                                            entries.get(i).time(),
                                            "vllm-0",
                                            0,
                                            new Problem(Problem.Kind.UNREACHABLE, "connection refused", ""),
                                            "")
                                    : ((Scrape) entries.get(i))
                                            .at(entries.get(i).time() + (i == 20 ? 86_400_000 : 0))));
        }
        try (Replay replay = Replay.open(
                ReplaySource.of(file), Fixtures.PROFILES, UnaryOperator.identity(), IncidentWording::sentences)) {
            Exporter.write(replay.history(), replay.span(), folder.resolve("down.md"), false, Times.UTC);
        }
        assertThat(Fixtures.text(folder.resolve("down.md")))
                .contains("inside its limit, where seen")
                .containsPattern("\\| not counted \\| 5\\d(\\.\\d)?% \\| 1 \\|")
                .containsPattern("\\| 100% \\| 5\\d(\\.\\d)?% \\|")
                .contains("skipped 1 damaged line (line 21 has a time far ahead");
    }

    @Test
    void historyOfVersion1OpensWhole() throws IOException {
        Files.copy(Fixtures.resource("formats/history-v1.db"), folder.resolve("history.db"));
        try (SiteHistory archive = SiteHistory.readOnly(new Home(folder), Fixtures.SITE.withTargets(List.of()))) {
            holdsTheFixture(archive, Span.ending(archive.begins().orElseThrow() + 200_000, Duration.ofSeconds(201)));
        }
    }

    @Test
    void statesThatArePackedAgainstTheFirstOpenWhole() throws IOException {
        Files.copy(Fixtures.resource("formats/history-v1-packed-states.db"), folder.resolve("history.db"));
        try (SiteHistory archive = SiteHistory.readOnly(new Home(folder), Fixtures.SITE.withTargets(List.of()))) {
            long begins = archive.begins().orElseThrow();
            assertThat(archive.at(Scope.FLEET, new Span(begins, begins + 200_000), begins + 85_000)
                            .openIncidents())
                    .extracting(IncidentWording::headline)
                    .containsExactly("Overload on vllm-0: first tokens take 3.6 s, up from 64 ms");
            assertThat(archive.warnings()).isEmpty();
        }
    }

    @Test
    void anExportOfVersion1OpensWhole() throws IOException {
        try (Replay replay = Replay.open(
                ReplaySource.of(Fixtures.resource("formats/export-v1.jsonl.gz")),
                Fixtures.PROFILES,
                UnaryOperator.identity(),
                IncidentWording::sentences)) {
            assertThat(replay.warnings()).isEmpty();
            holdsTheFixture(replay.history(), replay.span());
        }
    }

    /** Both hold the simulator's slow-device scenario, with a note and a probe. */
    private static void holdsTheFixture(SiteHistory archive, Span span) {
        Snapshot past = archive.at(Scope.FLEET, span, true);
        assertThat(past.openIncidents())
                .singleElement()
                .matches(incident -> incident.cause() == Cause.SLOW_DEVICE
                        && incident.probes().size() == 1);
        assertThat(past.gpus()).hasSameSizeAs(past.replicas()).isNotEmpty();
        assertThat(past.replicas()).allMatch(replica -> replica.readings().get(Kpi.TTFT) instanceof Reading.Spread);
        assertThat(past.events()).extracting(Event::text).contains("Fans replaced");
        assertThat(archive.probes(span, 9))
                .singleElement()
                .satisfies(run -> assertThat(run.results().get(0).ttft()).hasValue(0.25));
        assertThat(archive.warnings()).isEmpty();
    }
}
