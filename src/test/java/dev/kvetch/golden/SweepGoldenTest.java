package dev.kvetch.golden;

import dev.kvetch.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepGoldenTest {
    private static final Path SWEEP = Fixtures.resource("formats/sweep-v1.json");

    @TempDir
    Path folder;

    @Test
    void aReleasedRun() throws IOException {
        new Transcript(folder)
                .run("judge @/formats/sweep-v1.json --utc")
                .write("judge @/formats/sweep-v1.json --utc", "sweep.csv")
                .verify("sweep/run");
    }

    @Test
    void aReplayJudgedAgain() throws IOException {
        new Transcript(folder)
                .write(
                        "judge @/formats/sweep-v2.json --utc --ttft p99=600ms --require 4/s --requests ~/each.csv",
                        "signed.html")
                .verify("sweep/replay");
    }

    @Test
    void compare() throws IOException {
        Files.writeString(
                folder.resolve("other.json"),
                Fixtures.text(SWEEP)
                        .replaceAll("\"requests\" : \\d+", "\"requests\" : 9")
                        .replace("\"gpu_price\" : 1.2", "\"gpu_price\" : 1.8")
                        .replace("128 out", "64 out")
                        .replace("standin-8b", "<other>"));
        new Transcript(folder)
                .run("compare @/formats/sweep-v1.json @/formats/sweep-v1.json")
                .write("compare @/formats/sweep-v1.json ~/other.json --utc", "both.html")
                .verify("sweep/compare");
    }
}
