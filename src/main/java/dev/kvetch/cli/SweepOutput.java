package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.result.Acceptance;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.present.document.SweepComparison;
import dev.kvetch.present.document.SweepCsv;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where a sweep's result goes. */
final class SweepOutput {
    private static final List<String> ENDINGS = List.of("html", "json", "csv");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write HTML, JSON or CSV, by the file's ending. May be repeated.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--requests", paramLabel = "FILE", description = "Write CSV with a row for each request.")
    @Nullable
    Path requests;

    @Option(names = "--compare", paramLabel = "FILE", description = "Compare it with the JSON of an earlier run.")
    @Nullable
    Path compare;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    /** Refuses now what would fail after the sweep, and gives the run to compare with. */
    Optional<Capacity> prepare() throws IOException {
        files.forEach(file -> ExportFile.check(file, ENDINGS));
        Optional.ofNullable(requests).ifPresent(file -> ExportFile.check(file, List.of("csv")));
        return compare == null ? Optional.empty() : Optional.of(SweepJudge.judge(SweepFile.read(compare)));
    }

    /** Gives the exit status, which only a requirement can make other than 0. */
    int write(Capacity run, Optional<Capacity> earlier, Shell shell) {
        Optional<String> rows = Optional.ofNullable(requests).map(file -> SweepCsv.requests(run.run()));
        shell.say(
                json
                        ? SweepFile.line(run)
                        : SweepText.of(run, shell.times())
                                + earlier.map(before -> "\n\n" + new SweepComparison(before, run, shell.times()).text())
                                        .orElse(""));
        for (Path file : files) {
            AtomicFile.write(
                    file,
                    switch (ExportFile.check(file, ENDINGS)) {
                        case "json" -> SweepFile.text(run);
                        case "csv" -> SweepCsv.steps(run);
                        default -> SweepReport.html(run, earlier, shell.times());
                    });
        }
        rows.ifPresent(text -> AtomicFile.write(requireNonNull(requests), text));
        return run.acceptance()
                        .filter(found -> found.outcome() != Acceptance.Outcome.PASS)
                        .isPresent()
                ? 1
                : 0;
    }
}
