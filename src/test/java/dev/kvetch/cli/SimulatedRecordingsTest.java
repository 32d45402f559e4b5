package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From {@code simulate --record} to {@code diagnose}, which is given nothing but the file. */
class SimulatedRecordingsTest {

    @TempDir
    Path folder;

    private Path record(String name, String scenario, int seed, String... more) {
        Path file = folder.resolve(name + ".jsonl");
        Run run = Run.of(Stream.concat(
                        Stream.of("simulate", scenario, "--seed", "" + seed, "--record", file.toString()),
                        Stream.of(more))
                .toArray(String[]::new));
        assertThat(run.status()).as(run.err()).isZero();
        return file;
    }

    private static List<String> raised(Path recording) {
        return Run.of("diagnose", recording.toString(), "--json")
                .json()
                .path("incidents")
                .valueStream()
                .filter(incident -> !incident.path("severity").asString().equals("info"))
                .map(incident -> incident.path("cause").asString())
                .distinct()
                .toList();
    }

    @Test
    void aSeedGivesTheSameFileAgainAndItsCauseIsRaised() {
        assertThat(raised(record("run", "slow-device", 10))).containsExactly("slow-device");
        assertThat(record("again", "slow-device", 10)).hasSameBinaryContentAs(folder.resolve("run.jsonl"));
    }

    @Test
    void seedsDifferAndARecordingDoesNotNameItsScenario() throws IOException {
        assertThat(Files.mismatch(record("one", "kv-pressure", 1), record("two", "kv-pressure", 2)))
                .isNotNegative();
        assertThat(Files.readString(folder.resolve("one.jsonl"))).doesNotContain("kv-pressure", "five times");
    }

    @ParameterizedTest
    @CsvSource({"load", "kv-pressure", "long-prompts", "spec-decode", "stall"})
    void sglangsMetricsTellTheSameStory(String cause) {
        Path recording = record("run", cause, 1, "--engine", "sglang");
        assertThat(Fixtures.text(recording)).contains("sglang:token_usage").doesNotContain("vllm:");
        assertThat(raised(recording)).containsExactly(cause);
    }

    @Test
    void aMistakeInAScenarioIsNamedByFileAndLine() throws IOException {
        Path file = Files.writeString(
                folder.resolve("mine.yaml"),
                "\uFEFFversion: 1\r\n\r\nfaults:\r\n  - at: 90 s\r\n    for: 1 min\r\n    settings: {clok: 40%}\r\n");
        Run run = Run.of(
                "simulate",
                file.toString(),
                "--record",
                folder.resolve("out.jsonl").toString());
        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("mine.yaml:6", "clok", "clock");
    }
}
