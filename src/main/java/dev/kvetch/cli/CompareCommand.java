package dev.kvetch.cli;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.present.document.SweepComparison;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Compare two sweeps.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class CompareCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(index = "0", paramLabel = "BEFORE", description = "The JSON of a sweep.")
    Path before;

    @Parameters(index = "1", paramLabel = "AFTER", description = "The JSON of another.")
    Path after;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the later run's HTML report, with the earlier one beside it.")
    @Nullable
    Path output;

    CompareCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Capacity earlier = SweepJudge.judge(SweepFile.read(before));
        Capacity later = SweepJudge.judge(SweepFile.read(after));
        if (output != null) {
            ExportFile.check(output, List.of("html"));
            AtomicFile.write(output, SweepReport.html(later, Optional.of(earlier), shell.times()));
        }
        shell.say(new SweepComparison(earlier, later, shell.times()).text());
        return 0;
    }
}
