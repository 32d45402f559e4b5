package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.ui.shell.Start;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "kvetch",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class,
        abbreviateSynopsis = true,
        description =
                "A console for LLM inference servers. With targets it watches them; with none it opens the last site.")
final class ConsoleCommand implements Callable<Integer> {
    private final Shell shell;

    @Spec
    CommandSpec spec;

    @Mixin
    SiteOptions options = new SiteOptions();

    @Mixin
    AttachOptions attach = new AttachOptions();

    @Option(names = "--wall", description = "Open as a wall display: full screen, large, and without buttons.")
    boolean wall;

    @Option(names = "--utc", scope = CommandLine.ScopeType.INHERIT, description = "Show and read times in UTC.")
    void useUtc(boolean utc) {
        shell.useUtc(utc);
    }

    @Option(
            names = "--debug",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Log what Kvetch does on stderr. The log holds no secrets.")
    boolean debug;

    ConsoleCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!options.targets.isEmpty() && options.targets.get(0).matches("\\p{Alpha}+")) {
            throw new ConfigException(Spelling.unknown(
                            options.targets.get(0),
                            "command",
                            spec.subcommands().keySet()) + " A target needs a port, such as gpu-3:8000.");
        }
        Desktop desktop = new Desktop(shell);
        Profiles profiles = Profiles.load(shell.home());
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
            Start start = attach.feed(feeds.http(), options, spec)
                    .<Start>map(Start.Attach::new)
                    .orElseGet(() -> start(profiles));
            desktop.open(
                            feeds,
                            start,
                            shell.windowOptions(!options.noHistory, wall).signedBy(attach.user()))
                    .ifPresent(obstacle -> {
                        throw new CommandFailure(obstacle + ". In a terminal, use: kvetch watch "
                                + (attach.url == null ? "TARGET..." : "--attach URL"));
                    });
        }
        return 0;
    }

    private Start start(Profiles profiles) {
        Site site = options.site(profiles);
        Optional<Path> file = Optional.ofNullable(options.analysis.siteFile)
                .filter(path -> SiteFile.read(path, profiles).equals(site));
        return site.targets().isEmpty() && options.analysis.siteFile == null
                ? new Start.Resume(last -> options.applyTo(last, profiles))
                : new Start.Watch(site, file);
    }
}
