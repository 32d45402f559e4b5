package dev.kvetch.storage.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kvetch.Fixtures;
import dev.kvetch.model.result.SweepRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
}
