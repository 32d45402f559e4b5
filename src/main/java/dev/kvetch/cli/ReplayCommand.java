package dev.kvetch.cli;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.shell.Start;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "replay",
        description = "Open a recording in the console.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ReplayCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    ReplayOptions source = new ReplayOptions();

    @Mixin
    SpanOptions span = new SpanOptions();

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    ReplayCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException {
        Desktop desktop = new Desktop(shell);
        Profiles profiles = Profiles.load(shell.home());
        Path recording = source.recording;
        source.refuseSpanOfRecording(span);
        if (recording != null && (!Files.isReadable(recording) || Files.isDirectory(recording))) {
            throw new CommandFailure(recording + (Files.exists(recording) ? " cannot be read" : ": no such file"));
        }
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
            desktop.open(
                            feeds,
                            new Start.Play(
                                    source.resolve(span, analysis, profiles, shell), analysis.overrides(profiles)),
                            shell.windowOptions(true, false))
                    .ifPresent(obstacle -> {
                        throw new CommandFailure(obstacle + ". In a terminal, use kvetch diagnose or kvetch report");
                    });
        }
        return 0;
    }
}
