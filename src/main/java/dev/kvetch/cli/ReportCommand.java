package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.Replay;
import dev.kvetch.service.export.Exporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "report",
        description = "Write a recording's verdicts, charts, SLO attainment and cost to a file.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ReportCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    ReplayOptions source = new ReplayOptions();

    @Mixin
    ExportOptions export = new ExportOptions();

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    ReportCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Profiles profiles = Profiles.load(shell.home());
        Exporter.check(export.output);
        Path recording = source.recording;
        if (recording != null
                && Files.exists(export.output)
                && Files.exists(recording)
                && Files.isSameFile(export.output, recording)) {
            throw new ConfigException("-o names the recording itself");
        }
        try (Replay replay = Replay.open(
                source.resolve(export.span, analysis, profiles, shell),
                profiles,
                analysis.overrides(profiles),
                IncidentWording::sentences)) {
            replay.warnings().forEach(shell::warn);
            export.write(replay.history(), replay.span(), recording == null, shell);
        }
        return 0;
    }
}
