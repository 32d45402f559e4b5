package dev.kvetch.golden;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryGoldenTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"history-v1, 2026-01-01T00:05:00Z", "history-v1-packed-states, 2026-12-25T05:26:00Z"})
    void export(String history, Instant end) throws IOException {
        assumeTrue(end.isBefore(Instant.now()), "an export ends at the present, and this clock is before the fixture");
        Files.copy(Fixtures.resource("formats/" + history + ".db"), folder.resolve("history.db"));
        String export = "export --utc --to " + end;
        new Transcript(folder)
                .write(export, "all.md", "all.html", "all.csv", "all.jsonl.gz")
                .run("diagnose ~/all.jsonl.gz --json")
                .write(export + " --hide-names --gpu-price 2", "hidden.md")
                .verify("history/" + history);
    }
}
