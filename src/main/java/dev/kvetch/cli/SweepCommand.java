package dev.kvetch.cli;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.PromptFile;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.site.Workload;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.present.document.SweepReport;
import dev.kvetch.present.document.SweepText;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.SweepJson;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.run.FeedFactory;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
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
            names = "--max",
            paramLabel = "N",
            description = "The most that doubling may reach (default 256 at once, or 64 a second).")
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

    @Option(
            names = "--shared-prefix",
            paramLabel = "SHARE",
            description = "The part of each prompt that all share (default 0%%).")
    @Nullable
    String shared;

    @Option(
            names = "--prompts",
            paramLabel = "FILE",
            description = "Send these prompts: JSON Lines of {\"prompt\": ..., \"max_tokens\": ...}.")
    @Nullable
    Path prompts;

    @Option(
            names = "--watch",
            paramLabel = "TARGET",
            description = "An engine behind URL, or a GPU exporter. May be repeated.")
    List<String> watched = new ArrayList<>();

    @Option(names = "--gpus", paramLabel = "N", description = "How many GPUs serve it, for the cost.")
    @Nullable
    String gpus;

    @Mixin
    AnalysisOptions analysis = new AnalysisOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write HTML, JSON or CSV, by the file's ending. May be repeated.")
    List<Path> outputs = new ArrayList<>();

    @Option(names = "--compare", paramLabel = "FILE", description = "Compare it with the JSON of an earlier run.")
    @Nullable
    Path compare;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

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
        SweepPlan plan = plan(site);
        Optional<Capacity> earlier =
                compare == null ? Optional.empty() : Optional.of(SweepJudge.judge(SweepFile.read(compare)));
        outputs.forEach(file -> ExportFile.check(file, SweepReport.ENDINGS));
        List<Target> others = watched.stream()
                .map(given -> request.target(given, Optional.of(site), shell))
                .toList();
        confirm(plan);
        Site scraped = site.withTargets(Stream.concat(Stream.of(plan.target()), others.stream())
                        .map(target -> target.withCanary(Optional.empty()))
                        .toList())
                .withTiming(Duration.ofMillis(plan.length().toSeconds() < 10 ? 500 : 1000), site.window());
        try (FeedFactory feeds = new FeedFactory(profiles, IncidentWording::sentences);
                Feed feed = feeds.runner(scraped)) {
            feed.start();
            Jobs.Job<Capacity> sweep = feeds.jobs().sweep(plan, feed, Optional.empty(), new ProgressLines()::tell);
            return Interruption.during(sweep.stop(), () -> finish(resultOf(sweep), earlier));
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

    private int finish(Capacity run, Optional<Capacity> earlier) {
        shell.say(
                json
                        ? Json.line(SweepJson.of(run))
                        : SweepText.of(run)
                                + earlier.map(before -> "\n\n" + SweepText.compare(before, run, shell.times()))
                                        .orElse(""));
        outputs.forEach(file -> AtomicFile.write(
                file, SweepReport.of(run, earlier, ExportFile.check(file, SweepReport.ENDINGS), shell.times())));
        return 0;
    }

    private SweepPlan plan(Site site) {
        if (rate != null && concurrency != null) {
            throw new ConfigException("give --concurrency or --rate, not both");
        }
        if (prompts != null && (request.promptTokens != null || shared != null)) {
            throw new ConfigException("--prompts takes the place of --prompt-tokens and --shared-prefix");
        }
        LoadKind kind = rate == null ? LoadKind.CONCURRENCY : LoadKind.RATE;
        ProbeSpec spec = request.spec(SweepPlan.USUAL_PROMPT_TOKENS, SweepPlan.USUAL_MAX_TOKENS);
        Target target = request.target(url, Optional.of(site), shell);
        String steps = rate == null ? concurrency : rate;
        return new SweepPlan(
                target,
                spec,
                prompts == null
                        ? new Workload.Generated(
                                spec.promptTokens(),
                                Flags.parse("--shared-prefix", shared, Quantities::ratio)
                                        .orElse(0.0))
                        : PromptFile.read(prompts),
                kind,
                Flags.parse("--" + kind.id(), steps, text -> SweepPlan.parseSteps(kind, text))
                        .orElse(List.of()),
                Flags.parse("--max", most, text -> SweepPlan.parseLoad(kind, text))
                        .orElse(SweepPlan.usualMost(kind)),
                Flags.parse("--warm-up", warmUp, SweepPlan::parseWarmUp).orElse(SweepPlan.USUAL_WARM_UP),
                Flags.parse("--step-time", length, SweepPlan::parseLength).orElse(SweepPlan.USUAL_LENGTH),
                site.slo(),
                site.gpuPrice(),
                Flags.parse("--gpus", gpus, SweepPlan::parseGpus).orElse(OptionalDouble.empty()));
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
