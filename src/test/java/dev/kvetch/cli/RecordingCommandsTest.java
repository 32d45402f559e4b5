package dev.kvetch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import dev.kvetch.Processes;
import dev.kvetch.TestServer;
import dev.kvetch.config.file.Home;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.wording.Times;
import dev.kvetch.storage.recording.RecordingReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class RecordingCommandsTest {
    @TempDir
    Path folder;

    /** A real vLLM's overload, a scrape for each request. */
    private static TestServer vllm(int firstScrape) throws IOException {
        List<String> bodies = Fixtures.bodies("vllm-03");
        AtomicInteger next = new AtomicInteger(firstScrape);
        return new TestServer()
                .on(
                        "/metrics",
                        exchange -> TestServer.metrics(bodies.get(Math.min(next.getAndIncrement(), bodies.size() - 1)))
                                .handle(exchange));
    }

    @Test
    void aRecordingGivesTheLiveVerdictsByItsOwnSettingsAndHoldsNoSecret() throws IOException {
        Path recording = folder.resolve("live.jsonl");
        Files.writeString(recording, "an earlier recording");
        Files.writeString(folder.resolve("key"), "s3cret");
        try (TestServer server = vllm(90)) {
            JsonNode live = Run.in(
                            new Home(folder),
                            "watch",
                            server.address(),
                            TestServer.deadAddress(),
                            "--api-key-file",
                            folder.resolve("key").toString(),
                            "--slo",
                            "code-completion",
                            "--for",
                            "16s",
                            "--json",
                            "--record",
                            recording.toString())
                    .json();
            JsonNode replayed =
                    Run.of("diagnose", recording.toString(), "--json").json();
            Function<JsonNode, List<String>> verdicts = json -> json.path("incidents")
                    .valueStream()
                    .map(incident -> incident.path("source") + " " + incident.path("verdicts"))
                    .toList();
            assertThat(verdicts.apply(replayed)).hasSize(2).containsExactlyInAnyOrderElementsOf(verdicts.apply(live));
        }
        assertThat(Fixtures.text(recording)).contains("code-completion").doesNotContain("s3cret");
        assertThat(folder.resolve("live.1.jsonl")).hasContent("an earlier recording");
        assertThat(Run.in(
                                new Home(folder),
                                "export",
                                "-o",
                                folder.resolve("past.md").toString(),
                                "--from",
                                "5m")
                        .status())
                .isZero();
        assertThat(Fixtures.text(folder.resolve("past.md"))).contains("Cannot scrape", "standin-8b");
    }

    @Test
    @Timeout(600) // Only a hang comes near it.
    void aKilledWatchLeavesItsRecordingAndItsHistory() throws Exception {
        Random random = new Random();
        for (int round = 0; round < 4; round++) {
            Path recording = folder.resolve(round + (round % 2 == 0 ? ".jsonl.gz" : ".jsonl"));
            try (TestServer server = vllm(0)) {
                Process watch = Processes.start(
                        Processes.java(
                                Main.class,
                                "watch",
                                "vllm-" + round + "=" + server.address(),
                                "--interval",
                                "100ms",
                                "--json",
                                "--record",
                                recording.toString()),
                        folder);
                long shown;
                try (BufferedReader lines = watch.inputReader(UTF_8)) {
                    shown = JsonMapper.shared()
                            .readTree(lines.lines()
                                    .skip(40 + random.nextInt(10))
                                    .findFirst()
                                    .orElseThrow())
                            .path("t")
                            .asLong();
                    watch.destroyForcibly();
                } finally {
                    watch.destroyForcibly().waitFor();
                }
                Path exported = folder.resolve("history" + round + ".jsonl");
                assertThat(Run.in(new Home(folder), "export", server.address(), "-o", exported.toString())
                                .err())
                        .isEmpty();
                for (Path file : List.of(recording, exported)) {
                    LongSummaryStatistics times = new LongSummaryStatistics();
                    RecordingReader.read(file, entry -> times.accept(entry.time()));
                    assertThat(times.getMax()).as(file.toString()).isGreaterThan(shown - 2000);
                }
            }
        }
    }

    @Test
    void aFullDiskEndsTheRecordingAndNotTheWatch() throws IOException {
        assumeTrue(Files.exists(Path.of("/dev/full")), "needs /dev/full");
        Path notAFolder = Files.writeString(folder.resolve("home"), "");
        try (TestServer server = vllm(0)) {
            Run run = Run.in(
                    new Home(notAFolder),
                    "watch",
                    server.address(),
                    "--for",
                    "4s",
                    "--interval",
                    "200ms",
                    "--json",
                    "--record",
                    "/dev/full");
            assertThat(run.json().at("/replicas/0/kpis/output_tokens/value").asDouble())
                    .isPositive();
            assertThat(run.err()).contains("The recording /dev/full has stopped", "History is not being saved");
        }
    }

    @Test
    void noHistoryLeavesNoFile() throws IOException {
        try (TestServer server = vllm(0)) {
            assertThat(Run.in(new Home(folder), "watch", server.address(), "--for", "1s", "--no-history")
                            .status())
                    .isZero();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aReportHasAttainmentAndCostAndNamesItsZone() {
        Path recording = folder.resolve("sim.jsonl.gz");
        Path report = folder.resolve("report.MD");
        assertThat(Run.of("simulate", "healthy", "--for", "181s", "--record", recording.toString())
                        .status())
                .isZero();
        assertThat(Run.of(
                                "report",
                                recording.toString(),
                                "-o",
                                report.toString(),
                                "--gpu-price",
                                "20",
                                "--from",
                                "2026-01-01T00:01Z")
                        .err())
                .isEmpty();
        long gpus = Fixtures.text(report)
                .lines()
                .filter(line -> line.startsWith("| vllm-"))
                .count();
        assertThat(Fixtures.text(report))
                .contains(
                        "SIMULATED",
                        "# No incident",
                        "| 100% |",
                        "cost " + Unit.MONEY.format(gpus * 20 / 30.0),
                        new Times(ZoneId.systemDefault()).zoneName(0).substring(0, 1));
        assertThat(Run.of("report", recording.toString(), "-o", report.toString(), "--from", "2027-01-01"))
                .matches(run -> run.status() == 1 && run.err().contains("nothing was recorded"));
        assertThat(Run.of("report", recording.toString(), "-o", recording.toString())
                        .status())
                .isEqualTo(2);
    }
}
