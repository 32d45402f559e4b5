package dev.kvetch.golden;

import dev.kvetch.Fixtures;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SweepJson;
import dev.kvetch.present.wording.Times;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepGoldenTest {
    private static final Path SWEEP = Fixtures.resource("formats/sweep-v1.json");

    @TempDir
    Path folder;

    /** No command prints a saved sweep, and a live one differs from run to run. */
    @Test
    void whatASweepPrintsAndWrites() throws IOException {
        Capacity run = SweepJudge.judge(SweepFile.read(SWEEP));
        Transcript.inFixedZone(() -> new Transcript(folder)
                        .section("text", SweepText.of(run) + "\n\n")
                        .section("--json", Layouts.json(Json.line(SweepJson.of(run))) + "\n\n")
                        .section(
                                "sweep.json",
                                Layouts.excerpt(SweepReport.of(
                                                        run,
                                                        Optional.empty(),
                                                        "json",
                                                        new Times(ZoneId.of("GMT+05:30")))
                                                .replace(System.lineSeparator(), "\n"))
                                        + "\n")
                        .section(
                                "sweep.csv",
                                SweepReport.of(run, Optional.empty(), "csv", new Times(ZoneId.of("GMT+05:30"))) + "\n")
                        .section(
                                "sweep.html",
                                Layouts.html(SweepReport.of(
                                        run, Optional.empty(), "html", new Times(ZoneId.of("GMT+05:30"))))))
                .verify("sweep/run");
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
