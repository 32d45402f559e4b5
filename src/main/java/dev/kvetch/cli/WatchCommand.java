package dev.kvetch.cli;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.runtime.run.Recorder;
import dev.kvetch.runtime.run.Runner;
import dev.kvetch.service.client.RemoteFeed;
import dev.kvetch.service.paging.Notifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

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

    @Mixin
    AttachOptions attach = new AttachOptions();

    @Spec
    CommandSpec spec;

    WatchCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Profiles profiles = Profiles.load(shell.home());
        ToIntFunction<List<Incident>> status = failOn.status();
        TerminalWatch terminal = new TerminalWatch(shell, output, attach.url == null ? "LIVE" : "ATTACHED");
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
            RemoteFeed service = attach.feed(feeds.http(), options, spec).orElse(null);
            if (service == null) {
                return watch(feeds, terminal, status);
            }
            long began = service.now();
            // The service also lists incidents that were over before this command began.
            return Interruption.during(
                    terminal::stop,
                    () -> status.applyAsInt(terminal.run(service).incidents().stream()
                            .filter(incident -> Standing.alarms(incident, Long.MAX_VALUE).stream()
                                    .anyMatch(alarm -> alarm.to() > began))
                            .toList()));
        }
    }

    private int watch(FeedFactory feeds, TerminalWatch terminal, ToIntFunction<List<Incident>> status)
            throws IOException, InterruptedException {
        Site given = options.toWatch(feeds.profiles());
        Site site = given.withTargets(given.targets().stream()
                .map(target -> SiteOptions.answered(target, shell))
                .toList());
        Optional<Recorder> recorder = Optional.ofNullable(recording)
                .map(file -> Recorder.fromTheStart(file, site, System.currentTimeMillis()));
        recorder.flatMap(Recorder::movedAside)
                .ifPresent(old -> shell.warn("the earlier " + recording + " is now " + old));
        Optional<SiteHistory> history =
                options.noHistory ? Optional.empty() : Optional.of(SiteHistory.of(shell.home(), site));
        return Interruption.during(terminal::stop, () -> {
            Runner runner = feeds.runner(feeds.source(site, false), history, false);
            recorder.ifPresent(runner::events);
            Notifier notifier =
                    Notifier.of(runner, history.map(kept -> shell.home().state()), feeds.http(), shell.times());
            Snapshot last = terminal.run(runner);
            recorder.ifPresent(done -> terminal.warn(done.warnings()));
            terminal.warn(notifier.warnings());
            return status.applyAsInt(last.incidents());
        });
    }
}
