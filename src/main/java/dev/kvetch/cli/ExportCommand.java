package dev.kvetch.cli;

import dev.kvetch.model.Span;
import dev.kvetch.monitor.Archive;
import dev.kvetch.monitor.Exporter;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Site;
import dev.kvetch.profile.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write a part of history as a recording or a report, although nobody pressed Record.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ExportCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            paramLabel = "TARGET",
            description = "An address that was watched; nothing is contacted. With none and no --site, all of history.")
    List<String> targets = new ArrayList<>();

    @Mixin
    ExportOptions export = new ExportOptions();

    @Mixin
    TermOptions terms = new TermOptions();

    ExportCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Site given = terms.site(Profiles.load(shell.home()));
        Site site = given.withTargets(
                Stream.concat(given.targets().stream(), targets.stream().map(Target::parse))
                        .toList());
        Exporter.check(export.output);
        try (Archive archive =
                site.targets().isEmpty() ? Archive.ofEverything(shell.home(), site) : Archive.of(shell.home(), site)) {
            OptionalLong begins = archive.begins();
            archive.warnings().stream().findFirst().ifPresent(why -> {
                throw new CommandFailure(why);
            });
            export.write(
                    archive,
                    new Span(
                            begins.orElseThrow(() -> new CommandFailure("history holds nothing"
                                            + (site.targets().isEmpty() ? "" : " of these targets")))
                                    - 1,
                            System.currentTimeMillis()),
                    false,
                    shell);
        }
        return 0;
    }
}
