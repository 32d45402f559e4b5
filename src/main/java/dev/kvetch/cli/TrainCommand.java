package dev.kvetch.cli;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.present.document.Table;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.training.drill.DrillCheck;
import dev.kvetch.training.drill.DrillCode;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.result.ClassTable;
import dev.kvetch.ui.shell.Start;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "train",
        description = "The console as a simulator, with lessons and blind drills. It contacts no real target.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class TrainCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            arity = "0..*",
            paramLabel = "DRILL",
            description =
                    "Start with a drill: a class's code, a hand-out, a recording, or a scenario's file. With --check or --hand-out: files, or the names of built-in scenarios.")
    List<String> drills = new ArrayList<>();

    @Option(
            names = "--check",
            description =
                    "Open no window, and say whether each drill is fair: whether it hurts, what Kvetch calls it and what heals it. Exits with 1 if one is not.")
    boolean check;

    @Option(
            names = "--hand-out",
            paramLabel = "FILE",
            description = "Check the drills, shuffle them into this file for the pupils, and print the answer key.")
    @Nullable
    Path handOut;

    @Option(names = "--seeds", paramLabel = "N", description = "How many seeds a check runs (default 10).")
    @Nullable
    String seeds;

    @Option(
            names = "--results",
            paramLabel = "FOLDER",
            description = "Print the table of the results that the pupils have handed in.")
    @Nullable
    Path results;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "With --results, write the table as CSV too.")
    @Nullable
    Path output;

    TrainCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        boolean checks = check || handOut != null;
        if (results != null ? checks || !drills.isEmpty() : output != null) {
            throw new ConfigException("--results takes a folder and no drill, and -o goes only with it");
        }
        if (results != null) {
            return printResults(results);
        }
        if (checks) {
            DrillAuthoring authoring = new DrillAuthoring(
                    shell,
                    drills,
                    Flags.parse("--seeds", seeds, text -> Quantities.whole(text, 1, 100))
                            .orElse(DrillCheck.USUAL_SEEDS));
            return handOut == null ? authoring.check() : authoring.handOut(handOut);
        }
        if (drills.size() > 1 || seeds != null) {
            throw new ConfigException("several drills and --seeds go only with --check or --hand-out");
        }
        openWindow(drills.stream().findFirst().orElse(""));
        return 0;
    }

    private int printResults(Path folder) {
        ClassTable table = ClassTable.of(folder);
        table.problems().forEach(shell::warn);
        if (table.pupils().isEmpty()) {
            throw new ConfigException("none of the files in " + folder + " could be read");
        }
        shell.say(Table.of(table.rows(), 1) + "\n\n" + table.key());
        if (output != null) {
            AtomicFile.write(output, table.csv());
        }
        return 0;
    }

    private void openWindow(String drill) throws InterruptedException {
        if (DrillFile.namesFile(drill) && !Files.isRegularFile(Path.of(drill))) {
            throw new ConfigException(drill + ": no such file");
        }
        String checked = drill.isEmpty() || DrillFile.namesFile(drill)
                ? drill
                : DrillCode.parse(drill).text();
        Desktop desktop = new Desktop(shell);
        try (FeedFactory feeds = new FeedFactory(Profiles.load(shell.home()), IncidentWording::sentences)) {
            desktop.open(feeds, new Start.Train(checked), shell.windowOptions(true, false))
                    .ifPresent(obstacle -> {
                        throw new CommandFailure(obstacle + ". In a terminal, use: kvetch demo SCENARIO");
                    });
        }
    }
}
