package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Spelling;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SiteFile;
import dev.kvetch.diagnosis.triage.ProbeJudge;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.text.Text;
import dev.kvetch.net.Http;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.ProbeJson;
import dev.kvetch.probe.Experiment;
import dev.kvetch.probe.Requests;
import dev.kvetch.probe.WarmUp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "probe",
        description = "Send streamed requests and time them, singly or in pairs.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ProbeCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(
            paramLabel = "URL",
            description = "An OpenAI-compatible server or Triton, or a target's name in the site.")
    String url;

    @Option(
            names = "--count",
            paramLabel = "N",
            description = "How many requests (default: one for each of --concurrency); of a pair, on each side.")
    @Nullable
    String count;

    @Option(names = "--concurrency", paramLabel = "N", description = "How many at once (default 1).")
    @Nullable
    String concurrency;

    @Option(
            names = "--prompt",
            paramLabel = "TEXT",
            description = "Sent as it is, so a repeat may hit the prefix cache.")
    @Nullable
    String prompt;

    @Mixin
    RequestOptions request = new RequestOptions();

    @Option(
            names = "--pair",
            paramLabel = "KIND",
            description =
                    "gateway or peer (URL against --against), cache (cold against warm), or freeze (short streams beside a huge prompt).")
    @Nullable
    String pair;

    @Option(
            names = "--against",
            paramLabel = "URL",
            description = "The replica behind the gateway, or the healthy peer.")
    @Nullable
    String against;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--curl", description = "Also print the first request as a curl command, on stderr.")
    boolean curl;

    @Option(
            names = "--site",
            paramLabel = "FILE",
            description = "Take the targets' addresses and credentials from this site.")
    @Nullable
    Path siteFile;

    ProbeCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        ProbePlan plan = plan();
        boolean streaming = !json && plan.count() == 1 && plan.pairing() == Pairing.NONE;
        try (Http http = new Http()) {
            // A terminal may be slow to take the text, and must not hold up the probe's clock.
            ExecutorService printer = Executors.newSingleThreadExecutor();
            printer.execute(() -> {});
            Experiment experiment = new Experiment(http, plan, step -> {
                if (streaming && step instanceof ProbeStep.Output output) {
                    printer.execute(() -> echo(output.chunk()));
                }
            });
            WarmUp.run(http, plan.subject(), plan.concurrency());
            return Interruption.during(experiment::stop, () -> {
                List<ProbeRun.Side> sides = experiment.run();
                ProbeRun run = ProbeJudge.judge(System.currentTimeMillis(), plan.pairing(), sides);
                CompletableFuture.runAsync(printer::shutdown, printer).join();
                return print(plan, run, streaming);
            });
        }
    }

    private int print(ProbePlan plan, ProbeRun run, boolean streaming) {
        List<ProbeResult> results = run.results();
        if (json) {
            shell.say(Json.line(ProbeJson.of(run)));
        } else {
            boolean streamed = streaming && !results.get(0).chunks().isEmpty();
            shell.say((streamed ? "\n\n" : "") + ProbeText.of(run));
        }
        if (curl) {
            shell.err().println(Requests.curl(plan.subject(), run.sides().get(0).spec(), results.get(0)));
        }
        run.sides().stream()
                .flatMap(side -> side.results().stream()
                        .flatMap(result -> result.error().stream())
                        .map(error -> side.target() + ": " + error.message()))
                .findFirst()
                .ifPresent(shell::warn);
        return results.stream().allMatch(ProbeResult::ok) ? 0 : 1;
    }

    private ProbePlan plan() {
        if (prompt != null && (request.promptTokens != null || prompt.isBlank())) {
            throw new ConfigException(
                    prompt.isBlank() ? "--prompt is empty" : "give --prompt or --prompt-tokens, not both");
        }
        Pairing pairing = Flags.parse(
                        "--pair", pair, text -> Spelling.choose(text, "pair", List.of(Pairing.values()), Pairing::id))
                .orElse(Pairing.NONE);
        if (pairing.needsSecondTarget() != (against != null)) {
            throw new ConfigException("--against goes with --pair gateway or --pair peer, and they need it");
        }
        if (pairing != Pairing.NONE && concurrency != null) {
            throw new ConfigException("a pair sets its own concurrency; --count gives the requests on each side");
        }
        int atOnce = Flags.whole("--concurrency", concurrency, ProbePlan.MOST_AT_ONCE, 1);
        ProbeSpec spec = request.spec(pairing.usualPromptTokens(), pairing.usualMaxTokens());
        Optional<Site> site =
                Optional.ofNullable(siteFile).map(file -> SiteFile.read(file, Profiles.load(shell.home())));
        return new ProbePlan(
                pairing,
                request.target(url, site, shell),
                Optional.ofNullable(against).map(given -> request.target(given, site, shell)),
                prompt == null ? spec : spec.withPrompt(prompt, 0),
                Flags.whole("--count", count, ProbePlan.MOST_REQUESTS, Math.max(atOnce, pairing.usualCount())),
                atOnce);
    }

    private void echo(Chunk chunk) {
        shell.out().print(Text.printable(chunk.text()));
        shell.out().flush();
    }
}
