package dev.kvetch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kvetch.Fixtures;
import dev.kvetch.config.file.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportCommandTest {
    @TempDir
    Path home;

    @TempDir
    Path output;

    private static byte[] fixture(String name) throws IOException {
        return Files.readAllBytes(Fixtures.resource("formats/" + name));
    }

    private Run export() {
        return Run.in(new Home(home), "export", "-o", output.resolve("all.md").toString());
    }

    private Run exportLeavesUntouched(byte[] history) throws IOException {
        Path file = Files.write(home.resolve("history.db"), history);
        Run run = export();
        assertThat(file).hasBinaryContent(history);
        assertThat(home.toFile().list()).containsExactly("history.db");
        return run;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whatIsUnknownIsAWarning(int version) throws IOException {
        byte[] history = fixture("history-v2.db");
        history[63] = (byte) version;
        Run run = exportLeavesUntouched(history);
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.err()).contains("the signal \"later_steps\"", "the cause \"later_cause\"");
        assertThat(Fixtures.text(output.resolve("all.md"))).contains("The batch is full, so they queue.");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4096})
    void aCorruptHistoryIsAnError(int from) throws IOException {
        byte[] history = fixture("history-v1.db");
        Arrays.fill(history, from, history.length, (byte) 0x5A);
        Run run = exportLeavesUntouched(history);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).containsOnlyOnce("is damaged");
    }

    @Test
    void aNewerHistoryIsRefused() throws IOException {
        byte[] history = fixture("history-v2.db");
        history[63] = 99;
        Run run = exportLeavesUntouched(history);
        assertThat(run.status()).isNotZero();
        assertThat(run.err()).containsOnlyOnce("newer Kvetch");
    }

    @Test
    void noHistoryIsCreated() throws IOException {
        assertThat(export().err()).contains("history holds nothing");
        assertThat(home).isEmptyDirectory();
        assertThat(exportLeavesUntouched(new byte[0]).err()).contains("history holds nothing");
    }
}
