package dev.kvetch.cli;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.ingest.scrape.SavedScrape;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Http;
import dev.kvetch.present.document.InspectionText;
import dev.kvetch.present.json.InspectionJson;
import dev.kvetch.present.json.Json;
import dev.kvetch.runtime.feed.Inspection;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Say what a scrape is, which KPIs it gives, and how to switch on the others.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class InspectCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            index = "0",
            paramLabel = "FILE|URL",
            description = "A saved scrape, a target, or a target's name in the site.")
    String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "LATER_FILE",
            description = "A later scrape of the same server; the figures then cover the difference.")
    @Nullable
    String later;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    @Mixin
    AccessOptions access = new AccessOptions();

    InspectCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Profiles profiles = Profiles.load(shell.home());
        Site site = analysis.site(profiles);
        Optional<Target> target = target(first, site);
        String name = target.map(Target::name)
                .orElseGet(() -> Text.line(String.valueOf(Path.of(first).getFileName()), 200));
        List<Scrape> scrapes = new ArrayList<>();
        try (Http http = new Http()) {
            for (String given : later == null ? List.of(first) : List.of(first, later)) {
                Optional<Target> live = target(given, site);
                // Files carry no time, and totals need none: only the order matters.
                long time = 1000L * scrapes.size();
                scrapes.add(
                        live.isPresent()
                                ? Fetcher.of(
                                                SiteOptions.answered(live.get(), shell)
                                                        .named(name),
                                                http,
                                                profiles,
                                                InstantSource.fixed(Instant.ofEpochMilli(time)))
                                        .fetch()
                                : SavedScrape.read(Path.of(given), name, time));
            }
        }
        Inspection inspection =
                Inspection.of(scrapes, site.withTargets(target.stream().toList()), profiles);
        Optional<Problem> fatal =
                inspection.target().problem().filter(problem -> problem.kind() != Problem.Kind.NO_METRICS);
        if (fatal.isPresent()) {
            throw new CommandFailure(name + ": " + fatal.get().message());
        }
        Snapshot found = inspection.snapshot();
        List<ReplicaStatus> replicas = inspection.target().problem().isPresent() ? List.of() : found.replicas();
        shell.say(
                json
                        ? Json.line(InspectionJson.of(
                                inspection.engine(),
                                inspection.target(),
                                replicas,
                                found.gpus(),
                                inspection.warnings()))
                        : InspectionText.of(inspection.target(), replicas, found.gpus(), inspection.warnings()));
        return 0;
    }

    /** Empty when it is a file, or can only be meant as one. */
    private Optional<Target> target(String given, Site site) {
        boolean address = given.contains("://")
                || given.matches("[^/\\\\]+:\\d+(/.*)?")
                || given.equalsIgnoreCase(Target.LOCAL_GPUS);
        return site.target(given)
                .or(() -> address && !new File(given).exists() ? Optional.of(access.target(given)) : Optional.empty());
    }
}
