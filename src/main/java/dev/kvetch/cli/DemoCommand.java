package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.sim.Scenario;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.ui.shell.Start;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = "The console on a simulated fleet; with no display, in the terminal.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class DemoCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            arity = "0..1",
            paramLabel = "SCENARIO",
            completionCandidates = CompletionCommand.Scenarios.class,
            description = "tour (default), healthy, a cause's id, or a YAML file of your own.")
    String scenario = Demo.DEFAULT_SCENARIO;

    @Option(names = "--seed", paramLabel = "N", description = "Varies the sizes and the timing (default 1).")
    long seed = Demo.DEFAULT_SEED;

    @Option(names = "--wall", description = "Open as a wall display: full screen, large, and without buttons.")
    boolean wall;

    @Option(
            names = "--tour",
            description = "A guided tour of five minutes, with captions, which a presenter steps through.")
    boolean tour;

    @Mixin
    OutputOptions output = new OutputOptions();

    DemoCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Optional<Desktop> desktop = !output.json && output.duration == null && output.every == null
                ? Optional.of(new Desktop(shell))
                : Optional.empty();
        if (tour
                && (desktop.isEmpty()
                        || wall
                        || !scenario.equals(Demo.DEFAULT_SCENARIO)
                        || seed != Demo.DEFAULT_SEED)) {
            throw new ConfigException(
                    "--tour has its own fleet and needs the window, so it goes with no scenario and no other flag");
        }
        Profiles profiles = Profiles.load(shell.home());
        String id = Scenario.named(scenario, shell.home()).id();
        TerminalWatch terminal = new TerminalWatch(shell, output, "SIMULATED");
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
            if (desktop.isPresent()) {
                Optional<String> obstacle = desktop.get()
                        .open(
                                feeds,
                                tour ? new Start.Tour() : new Start.Simulate(id, seed),
                                shell.windowOptions(true, wall));
                if (obstacle.isEmpty()) {
                    return 0;
                }
                if (tour) {
                    throw new CommandFailure(obstacle.get() + ". In a terminal, use: kvetch demo");
                }
                shell.warn(obstacle.get() + ", so the demo runs in the terminal");
            }
            Runner runner =
                    feeds.runner(new Demo(Scenario.named(id, shell.home()), seed, feeds), Optional.empty(), false);
            return Interruption.during(terminal::stop, () -> {
                terminal.run(runner);
                return 0;
            });
        }
    }
}
