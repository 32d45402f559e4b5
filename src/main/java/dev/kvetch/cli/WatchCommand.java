package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.Recorder;
import dev.kvetch.runtime.run.Runner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        description = "Watch the targets in a terminal.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class WatchCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    SiteOptions options = new SiteOptions();

    @Option(
            names = "--record",
            paramLabel = "FILE",
            description = "Also write a recording; gzipped if the name ends in .gz.")
    @Nullable
    Path recording;

    @Mixin
    FailOn failOn = new FailOn();

    WatchCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Profiles profiles = Profiles.load(shell.home());
        Site given = options.site(profiles);
        if (given.targets().isEmpty()) {
            throw new ConfigException(
                    "name a target to watch, such as gpu-3:8000, a site with --site, or a Prometheus with --prometheus");
        }
        Site site = given.withTargets(given.targets().stream()
                .map(target -> SiteOptions.answered(target, shell))
                .toList());
        ToIntFunction<List<Incident>> status = failOn.status();
        TerminalWatch terminal = new TerminalWatch(shell, output, "LIVE");

        Optional<Recorder> recorder = Optional.ofNullable(recording)
                .map(file -> Recorder.fromTheStart(file, site, System.currentTimeMillis()));
        recorder.flatMap(Recorder::movedAside)
                .ifPresent(old -> shell.warn("the earlier " + recording + " is now " + old));
        Optional<SiteHistory> history =
                options.noHistory ? Optional.empty() : Optional.of(SiteHistory.of(shell.home(), site));

        return Interruption.during(terminal::stop, () -> {
            Snapshot last;
            try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
                Runner runner = feeds.runner(feeds.source(site, false), history, false);
                recorder.ifPresent(runner::events);
                last = terminal.run(feeds, runner);
            }
            recorder.ifPresent(done -> terminal.warn(done.warnings()));
            return status.applyAsInt(last.incidents());
        });
    }
}
