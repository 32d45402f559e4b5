package dev.kvetch.storage.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweepFileTest {
    @TempDir
    Path folder;

    private SweepRun read(String pattern, String replacement) throws IOException {
        String saved = Fixtures.text(Fixtures.resource("formats/sweep-v1.json"));
        return SweepFile.read(Files.writeString(folder.resolve("sweep.json"), saved.replaceAll(pattern, replacement)));
    }

    @Test
    void quotedNumbersReadLikePlainOnes() throws IOException {
        assertThat(read(": ?(\\d[\\d.E-]*)(,?\\r?\\n)", ": \"$1\"$2")).isEqualTo(read("^", ""));
    }

    @Test
    void aLimitWithNoPercentileIsNamed() {
        assertThatThrownBy(() -> read("\"percentile\" ?: ?0.95", "\"percentile\": null"))
                .hasMessageContaining("the SLO for ttft needs a percentile");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "Infinity"})
    void whatPythonWritesForNoNumberIsReadLikeNull(String word, @TempDir Path edited) throws IOException {
        String saved = Fixtures.text(Fixtures.resource("formats/sweep-v1.json"));
        String percentile = "(\"p95\"\\s*:\\s*)[\\d.Ee-]+";
        Path file = edited.resolve("sweep.json");
        SweepRun withNull = SweepFile.read(Files.writeString(file, saved.replaceAll(percentile, "$1null")));

        assertThat(SweepFile.read(Files.writeString(file, saved.replaceAll(percentile, "$1" + word))))
                .isEqualTo(withNull)
                .isNotEqualTo(SweepFile.read(Files.writeString(file, saved)));
    }

    @Test
    void aDeathIsKnownByItsWordsInARunThatHasNoIdsOfDoubts() throws IOException {
        assertThat(read("\"doubts\" : \\[ ]", "\"doubts\" : [ \"the engine stopped answering, and may have died\" ]")
                        .steps())
                .allMatch(SweepStep::engineDied);
    }

    @Test
    void aReplayIsVersion2AndIsWrittenAgainWithEveryRequest() throws IOException {
        Path saved = Fixtures.resource("formats/sweep-v2.json");
        Capacity run = SweepJudge.judge(SweepFile.read(saved));

        assertThat(SweepFile.text(run)).contains("\"version\" : 2").isEqualToNormalizingNewlines(Fixtures.text(saved));
        assertThat(SweepFile.parse(SweepFile.line(run), "the line")).isEqualTo(run.run());
    }
}
