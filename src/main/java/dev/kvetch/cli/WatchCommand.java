package dev.kvetch.cli;

import dev.kvetch.model.Incident;
import dev.kvetch.monitor.Backend;
import dev.kvetch.monitor.Pipeline;
import dev.kvetch.profile.ConfigException;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Site;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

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

    @Mixin
    FailOn failOn = new FailOn();

    WatchCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException {
        Profiles profiles = Profiles.load(shell.home());
        Site given = options.site(profiles);
        if (given.targets().isEmpty()) {
            throw new ConfigException("name a target to watch, such as gpu-3:8000, or a site with --site");
        }
        Site site = given.withTargets(given.targets().stream()
                .map(target -> SiteOptions.answered(target, shell))
                .toList());
        ToIntFunction<List<Incident>> status = failOn.status();
        try (Backend backend = new Backend(profiles)) {
            return status.applyAsInt(new TerminalWatch(shell, output, "LIVE")
                    .run(backend, site, new Pipeline(profiles, site, false))
                    .incidents());
        }
    }
}
