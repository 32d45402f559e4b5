package dev.kvetch.cli;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what a probe or a sweep sends, and to whom. */
final class RequestOptions {
    @Option(
            names = "--api",
            paramLabel = "NAME",
            description = "chat, completions or triton (default: as the server's list of models suggests).")
    @Nullable
    String api;

    @Option(names = "--model", paramLabel = "NAME", description = "Default: the first that the server lists.")
    String model = "";

    @Option(names = "--prompt-tokens", paramLabel = "N", description = "Generate fresh prompts of about this length.")
    @Nullable
    String promptTokens;

    @Option(names = "--max-tokens", paramLabel = "N", description = "The cap on each answer.")
    @Nullable
    String maxTokens;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For each request (default 60s).")
    @Nullable
    String timeout;

    @Mixin
    AccessOptions access = new AccessOptions();

    ProbeSpec spec(int usualPromptTokens, int usualMaxTokens) {
        return withoutLengths()
                .withPrompt(
                        "",
                        Flags.whole("--prompt-tokens", promptTokens, ProbeSpec.MOST_PROMPT_TOKENS, usualPromptTokens))
                .withMaxTokens(Flags.whole("--max-tokens", maxTokens, ProbeSpec.MOST_TOKENS, usualMaxTokens));
    }

    /** For a sweep, whose workload gives each request its own. */
    ProbeSpec withoutLengths() {
        return new ProbeSpec(
                Flags.parse("--api", api, ProbePlan::parseApi).orElse(ProbeSpec.Api.AUTO),
                model,
                "",
                0,
                1,
                Flags.parse("--timeout", timeout, ProbePlan::parseTimeout).orElse(ProbeSpec.DEFAULT_TIMEOUT));
    }

    /** By its name in the site, or by its address. */
    Target target(String given, Optional<Site> site, Shell shell) {
        return SiteOptions.answered(
                site.flatMap(known -> known.target(given)).orElseGet(() -> access.target(given)), shell);
    }
}
