package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.training.Drill;
import dev.kvetch.training.DrillCode;
import dev.kvetch.ui.shell.Start;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "train",
        description = "The console as a simulator, with lessons and blind drills. It contacts no real target.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class)
final class TrainCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            arity = "0..1",
            paramLabel = "DRILL",
            description = "Start with a drill: a class's code, a recording, or a scenario's file.")
    String drill = "";

    TrainCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (Drill.namesFile(drill) && !Files.isRegularFile(Path.of(drill))) {
            throw new ConfigException(drill + ": no such file");
        }
        String checked = drill.isEmpty() || Drill.namesFile(drill)
                ? drill
                : DrillCode.parse(drill).text();
        Desktop desktop = new Desktop(shell);
        try (FeedFactory feeds = new FeedFactory(Profiles.load(shell.home()), IncidentWording::sentences)) {
            desktop.open(feeds, new Start.Train(checked), shell.windowOptions(true, false))
                    .ifPresent(obstacle -> {
                        throw new CommandFailure(obstacle + ". In a terminal, use: kvetch demo SCENARIO");
                    });
        }
        return 0;
    }
}
