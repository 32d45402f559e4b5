package dev.kvetch.cli;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.config.workload.Lengths;
import dev.kvetch.config.workload.SeenWorkload;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.config.workload.WorkloadFile;
import dev.kvetch.model.result.ProbeSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what a sweep's requests are. */
final class WorkloadOptions {
    @Option(
            names = "--shared-prefix",
            paramLabel = "SHARE",
            description = "The part of each prompt that all share (default 0%%).")
    @Nullable
    String shared;

    @Option(
            names = "--turns",
            paramLabel = "N",
            description =
                    "Send sessions of so many turns, each with the answers so far. Of a file's conversations, at most so many.")
    @Nullable
    String turns;

    @Option(
            names = "--prompts",
            paramLabel = "FILE",
            description = "Send these: JSON Lines of requests, ShareGPT, or a trace such as Azure's or Mooncake's.")
    @Nullable
    Path prompts;

    @Option(names = "--longest-prompt", paramLabel = "N", description = "Cut a trace's prompts to so many tokens.")
    @Nullable
    String longestPrompt;

    @Option(names = "--skip", paramLabel = "TIME", description = "Leave out so much of a trace's beginning.")
    @Nullable
    String skip;

    @Option(
            names = "--seen",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "TARGET",
            description =
                    "Send the lengths and cache hits that Kvetch has seen on this engine (default: those under test). They come from history, or else from its metrics.")
    @Nullable
    String seen;

    @Option(names = "--seen-for", paramLabel = "TIME", description = "How far back history is read (default 24h).")
    @Nullable
    String seenFor;

    @Option(
            names = "--body",
            paramLabel = "JSON",
            description = "Add these fields to each request, such as {\"temperature\": 0}.")
    @Nullable
    String body;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Repeats a run's lengths and arrival times (default: any).")
    @Nullable
    String seed;

    BodyFields body() {
        return Flags.parse("--body", body, BodyFields::parse).orElse(BodyFields.NONE);
    }

    int seed() {
        return Flags.parse("--seed", seed, text -> Quantities.whole(text, 0, SweepPlan.MOST_SEED))
                .orElseGet(SweepPlan::anySeed);
    }

    /** @param past finds what was seen on a target, or with an empty name on those under test */
    Workload workload(RequestOptions request, BiFunction<String, Duration, Workload> past) {
        if ((longestPrompt != null || skip != null) && prompts == null) {
            throw new ConfigException("--longest-prompt and --skip are for a trace, which --prompts names");
        }
        if (seen != null) {
            if (Stream.of(prompts, request.promptTokens, request.maxTokens, shared, turns)
                    .anyMatch(Objects::nonNull)) {
                throw new ConfigException(
                        "--seen takes the place of --prompts, --prompt-tokens, --max-tokens, --shared-prefix and --turns");
            }
            return past.apply(seen, Flags.duration("--seen-for", seenFor).orElse(SeenWorkload.USUAL_SPAN));
        }
        if (seenFor != null) {
            throw new ConfigException("--seen-for needs --seen");
        }
        if (prompts == null) {
            return new Workload.Generated(
                    Flags.parse(
                                    "--prompt-tokens",
                                    request.promptTokens,
                                    text -> Lengths.parse(text, ProbeSpec.MOST_PROMPT_TOKENS))
                            .orElse(Lengths.fixed(Workload.USUAL_PROMPT_TOKENS)),
                    Flags.parse("--max-tokens", request.maxTokens, text -> Lengths.parse(text, ProbeSpec.MOST_TOKENS))
                            .orElse(Lengths.fixed(Workload.USUAL_MAX_TOKENS)),
                    Flags.parse("--shared-prefix", shared, Quantities::ratio).orElse(0.0),
                    Flags.whole("--turns", turns, Workload.MOST_TURNS, 1),
                    "");
        }
        if (request.promptTokens != null || shared != null) {
            throw new ConfigException("--prompts takes the place of --prompt-tokens and --shared-prefix");
        }
        return WorkloadFile.read(
                prompts,
                new WorkloadFile.Caps(
                        cap("--max-tokens", request.maxTokens, ProbeSpec.MOST_TOKENS),
                        cap("--longest-prompt", longestPrompt, ProbeSpec.MOST_PROMPT_TOKENS),
                        Flags.parse("--skip", skip, WorkloadFile::parseSkip).orElse(Duration.ZERO),
                        cap("--turns", turns, Workload.MOST_TURNS)));
    }

    private static OptionalInt cap(String flag, @Nullable String value, int most) {
        return Flags.parse(flag, value, text -> OptionalInt.of(Quantities.whole(text, 1, most)))
                .orElse(OptionalInt.empty());
    }
}
