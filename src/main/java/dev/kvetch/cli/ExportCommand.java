package dev.kvetch.cli;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.metric.Span;
import dev.kvetch.runtime.query.SiteHistory;
import dev.kvetch.service.export.Exporter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Write a part of history as a recording or a report, even if nobody pressed Record.",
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
    AnalysisOptions analysis = new AnalysisOptions();

    ExportCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Site given = analysis.site(Profiles.load(shell.home()));
        Site site = given.withTargets(
                Stream.concat(given.targets().stream(), targets.stream().map(Target::parse))
                        .toList());
        Exporter.check(export.output);
        try (SiteHistory history = SiteHistory.readOnly(shell.home(), site)) {
            try {
                long begins = history.begins()
                        .orElseThrow(() -> new CommandFailure(
                                "history holds nothing" + (site.targets().isEmpty() ? "" : " of these targets")));
                export.write(history, new Span(begins - 1, System.currentTimeMillis()), false, shell);
            } catch (CommandFailure nothingFound) {
                throw history.failure().map(CommandFailure::new).orElse(nothingFound);
            } finally {
                history.warnings().stream()
                        .filter(warning -> !history.failure().equals(Optional.of(warning)))
                        .forEach(shell::warn);
            }
            // A corrupt page shows only when it is read, and what was written may then be incomplete.
            history.failure().ifPresent(why -> {
                throw new CommandFailure(why);
            });
        }
        return 0;
    }
}
