package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.sim.FleetServer;
import dev.kvetch.sim.Scenario;
import dev.kvetch.sim.ScenarioClock;
import dev.kvetch.sim.SimulatedFleet;
import dev.kvetch.sim.SimulatedHardware;
import dev.kvetch.storage.recording.RecordingWriter;
import dev.kvetch.training.drill.DrillFile;
import dev.kvetch.training.fleet.Demo;
import dev.kvetch.training.fleet.VirtualScraper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "simulate",
        description = "Serve a simulated fleet on loopback, or write it to a recording.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class SimulateCommand implements Callable<Integer> {
    /** 2026-01-01 00:00 UTC. A recording must not depend on when it was made. */
    private static final long RECORDING_EPOCH = 1_767_225_600_000L;

    private final Shell shell;

    @Parameters(
            paramLabel = "SCENARIO",
            completionCandidates = CompletionCommand.Scenarios.class,
            description = "A cause's id, healthy, tour, or a YAML file of your own.")
    String name;

    @Option(names = "--seed", paramLabel = "N", description = "The same seed repeats a run exactly (default 1).")
    long seed = Demo.DEFAULT_SEED;

    @Option(
            names = "--gpu",
            paramLabel = "NAME",
            description = "l4, l40s, a100-40gb, a100, h100 or h200, in place of the scenario's.")
    @Nullable
    String gpu;

    @Option(names = "--model", paramLabel = "SIZE", description = "3B, 8B, 32B or 70B, in place of the scenario's.")
    @Nullable
    String model;

    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "The engine whose metrics it serves: vllm or sglang.")
    @Nullable
    String engine;

    @Option(
            names = "--record",
            paramLabel = "FILE",
            description = "Write a recording on a virtual clock, and serve nothing.")
    @Nullable
    Path recording;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "Default: the scenario's length when recording, else until interrupted.")
    @Nullable
    String duration;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            description = "The time between a recording's scrapes (default 1s).")
    @Nullable
    String interval;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The first of the ports to serve on (default: any free ones).")
    @Nullable
    String port;

    SimulateCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Scenario given = Scenario.named(name, shell.home());
        var unusedAnswer = DrillFile.causes(Scenario.find(name, shell.home()).yaml());
        Scenario scenario = given.on(
                new SimulatedHardware(
                        Flags.parse("--gpu", gpu, Scenario::card)
                                .orElse(given.hardware().card()),
                        Flags.parse("--model", model, Scenario::model)
                                .orElse(given.hardware().model())),
                Flags.parse("--engine", engine, Scenario::engineKind).orElse(given.engineKind()));
        Optional<Duration> length = Flags.duration("--for", duration);
        if (recording != null) {
            record(
                    scenario,
                    recording,
                    length.map(time -> time.toMillis() / 1000.0).orElse(scenario.duration()));
            return 0;
        }

        SimulatedFleet fleet =
                new SimulatedFleet(scenario, seed, -VirtualScraper.WARM_UP_SECONDS, System.currentTimeMillis());
        int firstPort = Flags.parse("--port", port, text -> Quantities.whole(text, 1, 65_534 - scenario.replicas()))
                .orElse(0);
        try (FleetServer server = new FleetServer(fleet, new ScenarioClock(0), firstPort)) {
            shell.warn("simulating " + scenario.id() + ". " + scenario.description() + " Its targets:");
            shell.say(String.join(" ", server.targets()));
            Thread.sleep(length.map(Duration::toMillis).orElse(Long.MAX_VALUE));
        }
        return 0;
    }

    private void record(Scenario scenario, Path file, double seconds) throws IOException {
        Duration step = Flags.parse("--interval", interval, Site::parseInterval).orElse(Duration.ofSeconds(1));
        SimulatedFleet fleet = new SimulatedFleet(scenario, seed, -VirtualScraper.WARM_UP_SECONDS, RECORDING_EPOCH);
        try (RecordingWriter writer = new RecordingWriter(file)) {
            writer.write(new Input.SiteChanged(RECORDING_EPOCH, Site.of(List.of(), Profiles.load(shell.home())), true));
            VirtualScraper.run(fleet, RECORDING_EPOCH, 0, seconds, step, writer::write, time -> {});
        } catch (IOException | UncheckedIOException failed) {
            IOException cause =
                    failed instanceof UncheckedIOException unchecked ? unchecked.getCause() : (IOException) failed;
            throw new IOException(
                    "cannot write " + file + ": " + ConfigException.reason(requireNonNull(cause)), failed);
        }
    }
}
