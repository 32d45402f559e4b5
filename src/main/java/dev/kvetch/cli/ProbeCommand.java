package dev.kvetch.cli;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.model.Chunk;
import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.ProbeSpec;
import dev.kvetch.model.Text;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Prober;
import dev.kvetch.probe.WarmUp;
import dev.kvetch.profile.ConfigException;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Quantities;
import dev.kvetch.profile.SiteFile;
import dev.kvetch.profile.Target;
import dev.kvetch.report.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "probe",
        description = "Send streamed chat requests and time them.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class ProbeCommand implements Callable<Integer> {
    private static final int MOST_REQUESTS = 100_000;
    private static final int MOST_AT_ONCE = 1024;

    private final Shell shell;

    @Parameters(paramLabel = "URL", description = "An OpenAI-compatible server, or a target's name in the site.")
    String url;

    @Option(
            names = "--count",
            paramLabel = "N",
            description = "How many requests (default: one for each of --concurrency).")
    @Nullable
    String count;

    @Option(names = "--concurrency", paramLabel = "N", description = "How many at once (default 1).")
    @Nullable
    String concurrency;

    @Option(names = "--max-tokens", paramLabel = "N", description = "The cap on each answer (default 64).")
    @Nullable
    String maxTokens;

    @Option(
            names = "--prompt",
            paramLabel = "TEXT",
            description = "Sent as it is, so a repeat may hit the prefix cache.")
    @Nullable
    String prompt;

    @Option(
            names = "--prompt-tokens",
            paramLabel = "N",
            description = "Generate a fresh prompt of about this length (default 64).")
    @Nullable
    String promptTokens;

    @Option(names = "--model", paramLabel = "NAME", description = "Default: the first that the server lists.")
    String model = "";

    @Option(names = "--timeout", paramLabel = "TIME", description = "For each request (default 60s).")
    @Nullable
    String timeout;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(
            names = "--site",
            paramLabel = "FILE",
            description = "Take the target's address and credentials from this site.")
    @Nullable
    Path siteFile;

    @Mixin
    AccessOptions access = new AccessOptions();

    ProbeCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        if (prompt != null && (promptTokens != null || prompt.isBlank())) {
            throw new ConfigException(
                    prompt.isBlank() ? "--prompt is empty" : "give --prompt or --prompt-tokens, not both");
        }
        int atOnce = whole("--concurrency", concurrency, MOST_AT_ONCE, 1);
        int requests = whole("--count", count, MOST_REQUESTS, atOnce);
        ProbeSpec asked = new ProbeSpec(
                model,
                requireNonNullElse(prompt, ""),
                whole("--prompt-tokens", promptTokens, ProbeSpec.MOST_PROMPT_TOKENS, ProbeSpec.DEFAULT_PROMPT_TOKENS),
                whole("--max-tokens", maxTokens, ProbeSpec.MOST_TOKENS, ProbeSpec.DEFAULT_MAX_TOKENS),
                Flags.parse(
                                "--timeout",
                                timeout,
                                text -> Quantities.duration(text, Duration.ofMillis(1), Duration.ofHours(1)))
                        .orElse(ProbeSpec.DEFAULT_TIMEOUT));
        Target target = SiteOptions.answered(
                Optional.ofNullable(siteFile)
                        .flatMap(file ->
                                SiteFile.read(file, Profiles.load(shell.home())).target(url))
                        .orElseGet(() -> access.target(url)),
                shell);
        ExecutorService threads = Executors.newFixedThreadPool(Math.min(atOnce, requests));
        try (Http http = new Http()) {
            Prober prober = new Prober(http.endpoint(
                    target.address().orElseThrow(() -> new ConfigException(url + " is no server")), target.access()));
            WarmUp.run(http);
            ProbeSpec spec = prober.withModel(asked);
            boolean streaming = !json && requests == 1;
            List<Callable<ProbeResult>> probes =
                    Collections.nCopies(requests, () -> prober.fire(spec, chunk -> echo(chunk, streaming)));
            List<ProbeResult> results = new ArrayList<>();
            for (Future<ProbeResult> result : threads.invokeAll(probes)) {
                results.add(result.get());
            }
            shell.say(
                    json
                            ? Json.line(ProbeOutput.json(results))
                            : (streaming && !results.get(0).chunks().isEmpty() ? "\n\n" : "")
                                    + ProbeOutput.text(results));
            results.stream()
                    .flatMap(result -> result.error().stream())
                    .findFirst()
                    .ifPresent(error -> shell.warn(target.name() + ": " + error));
            return results.stream().allMatch(ProbeResult::ok) ? 0 : 1;
        } finally {
            threads.shutdownNow();
        }
    }

    private void echo(Chunk chunk, boolean streaming) {
        if (streaming) {
            shell.out().print(Text.printable(chunk.text()));
            shell.out().flush();
        }
    }

    private static int whole(String flag, @Nullable String value, int most, int otherwise) {
        return Flags.parse(flag, value, text -> Quantities.whole(text, 1, most)).orElse(otherwise);
    }
}
