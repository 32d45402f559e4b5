package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.storage.recording.SweepStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sweep",
        description = "Step the load up to the knee, and find the highest load that the server takes inside the SLO.",
        footer =
                "%n--prompt-tokens and --max-tokens also take a spread: 200..2000 evenly, or 1000~600 for a mean and its standard deviation.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class SweepCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(paramLabel = "URL", description = "An engine or a gateway, or a target's name in the site.")
    String url;

    @Option(
            names = "--concurrency",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "N,N,...",
            description = "Step through these numbers of requests in flight. This is the default, doubling from 1.")
    @Nullable
    String concurrency;

    @Option(
            names = "--rate",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "N,N,...",
            description = "Step through arrival rates instead; with no list, doubling from 0.5 a second.")
    @Nullable
    String rate;

    @Option(
            names = "--speed",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "N,N,...",
            description =
                    "Replay the arrivals of the trace in --prompts instead, at these speeds; with no list, doubling from 0.125.")
    @Nullable
    String speed;

    @Option(
            names = "--max",
            paramLabel = "N",
            description = "The most that doubling may reach (default 256 at once, 64 a second, or a speed of 16).")
    @Nullable
    String most;

    @Option(names = "--step-time", paramLabel = "TIME", description = "How long each step is measured (default 20s).")
    @Nullable
    String length;

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            description = "Before each step (default 5s; longer if a request is).")
    @Nullable
    String warmUp;

    @Mixin
    RequestOptions request = new RequestOptions();

    @Mixin
    WorkloadOptions requests = new WorkloadOptions();

    @Option(
            names = "--watch",
            paramLabel = "TARGET",
            description = "An engine behind URL, or a GPU exporter. May be repeated.")
    List<String> watched = new ArrayList<>();

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    @Mixin
    TermsOptions terms = new TermsOptions();

    @Mixin
    SweepOutput output = new SweepOutput();

    @Option(
            names = {"-y", "--yes"},
            description = "Send the load without asking.")
    boolean confirmed;

    SweepCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Profiles profiles = Profiles.load(shell.home());
        Site site = analysis.site(profiles);
        Optional<Capacity> earlier = output.prepare();
        List<Target> underTest = Stream.concat(Stream.of(url), watched.stream())
                .map(given -> request.target(given, Optional.of(site), shell).withCanary(Optional.empty()))
                .toList();
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences)) {
            SweepPlan plan = plan(site, underTest, feeds.jobs());
            confirm(plan);
            Site scraped = site.withTargets(underTest)
                    .withTiming(Duration.ofMillis(plan.length().toSeconds() < 10 ? 500 : 1000), site.window());
            try (Feed feed = feeds.runner(scraped)) {
                feed.start();
                Jobs.Job<Capacity> sweep = feeds.jobs().sweep(plan, feed, Optional.empty(), new ProgressLines()::tell);
                return Interruption.during(sweep.stop(), () -> output.write(kept(resultOf(sweep)), earlier, shell));
            }
        }
    }

    private static Capacity resultOf(Jobs.Job<Capacity> sweep) throws InterruptedException {
        try {
            return sweep.result().get();
        } catch (ExecutionException failed) {
            if (failed.getCause() instanceof IOException refused) {
                throw new CommandFailure(String.valueOf(refused.getMessage()));
            }
            throw failed.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(failed);
        }
    }

    /** For the Capacity screen. A script whose home cannot be written to still gets its result. */
    private Capacity kept(Capacity run) {
        try {
            if (!run.run().steps().isEmpty()) {
                new SweepStore(shell.home().sweeps()).save(run);
            }
        } catch (ConfigException unwritable) {
            shell.warn("the run is not kept for the console: " + unwritable.getMessage());
        }
        return run;
    }

    private SweepPlan plan(Site site, List<Target> underTest, Jobs jobs) {
        Map<LoadKind, String> asked = new EnumMap<>(LoadKind.class);
        Optional.ofNullable(concurrency).ifPresent(steps -> asked.put(LoadKind.CONCURRENCY, steps));
        Optional.ofNullable(rate).ifPresent(steps -> asked.put(LoadKind.RATE, steps));
        Optional.ofNullable(speed).ifPresent(steps -> asked.put(LoadKind.SPEED, steps));
        if (asked.size() > 1) {
            throw new ConfigException("give only one of --concurrency, --rate and --speed");
        }
        LoadKind kind = asked.keySet().stream().findFirst().orElse(LoadKind.CONCURRENCY);
        return new SweepPlan(
                underTest.get(0),
                request.withoutLengths(),
                requests.workload(
                        request,
                        (seen, span) -> new SeenTraffic(site, jobs, shell)
                                .on(
                                        seen.isEmpty()
                                                ? underTest
                                                : List.of(request.target(seen, Optional.of(site), shell)),
                                        span)),
                requests.body(),
                requests.seed(),
                kind,
                Flags.parse("--" + kind.id(), asked.get(kind), text -> SweepPlan.parseSteps(kind, text))
                        .orElse(List.of()),
                Flags.parse("--max", most, text -> SweepPlan.parseLoad(kind, text))
                        .orElse(SweepPlan.usualMost(kind)),
                Flags.parse("--warm-up", warmUp, SweepPlan::parseWarmUp).orElse(SweepPlan.USUAL_WARM_UP),
                Flags.parse("--step-time", length, SweepPlan::parseLength).orElse(SweepPlan.USUAL_LENGTH),
                terms.over(SweepTerms.of(
                        System.getProperty("user.name", ""),
                        slo(site, underTest.get(0), jobs),
                        site.prices().of(underTest, target -> target.declared().placement(), target -> 1))));
    }

    /** Without {@code --model}, the load goes to the first model that the server lists. */
    private Slo slo(Site site, Target target, Jobs jobs) {
        ProbeSpec spec = request.withoutLengths();
        if (site.slo().byModel().isEmpty() || !spec.model().isEmpty()) {
            return site.slo().of(spec.model());
        }
        // A server that does not answer is reported by the sweep's first request.
        return jobs.models(target, spec.api())
                .thenApply(
                        listed -> site.slo().of(listed.names().stream().limit(1).toList()))
                .exceptionally(silent -> site.slo())
                .join();
    }

    private void confirm(SweepPlan plan) {
        shell.warn(plan.warning());
        if (confirmed) {
            return;
        }
        if (!shell.interactive()) {
            throw new ConfigException(
                    "there is no terminal to ask for confirmation, so no load was sent; add --yes to agree");
        }
        if (!String.valueOf(requireNonNull(System.console()).readLine("Go ahead? [y/N] "))
                .strip()
                .matches("(?i)y|yes")) {
            throw new CommandFailure("no load was sent");
        }
    }

    /** Prints the sweep's progress on stderr, and how each step came out. */
    private final class ProgressLines {
        private final Set<Double> told = new HashSet<>();
        private String activity = "";

        void tell(SweepProgress progress) {
            if (!progress.activity().equals(activity)
                    && progress.share() < 1
                    && (shell.interactive() || !progress.measuring())) {
                shell.warn(progress.activity());
            }
            activity = progress.activity();
            progress.capacity().run().steps().stream()
                    .filter(step -> told.add(step.load()))
                    .forEach(step -> shell.warn("  " + Unit.TOKENS_PER_SECOND.format(step.tokenRate()) + ", TTFT p95 "
                            + ProbeText.time(step.of(Measure.TTFT).p95()) + ", "
                            + (step.insideSlo()
                                    ? "inside the SLO"
                                    : "outside the SLO: " + step.breaches().get(0))));
        }
    }
}
