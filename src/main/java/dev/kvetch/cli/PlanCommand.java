package dev.kvetch.cli;

import static java.util.stream.Collectors.joining;

import dev.kvetch.capacity.predict.Planner;
import dev.kvetch.config.file.AtomicFile;
import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.ExportFile;
import dev.kvetch.config.site.QuestionFields;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.document.CapacityReports;
import dev.kvetch.present.json.Json;
import dev.kvetch.present.json.PlanJson;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        description =
                "Say how much more a deployment can take, and answer what-if, from ordinary traffic. No load is sent.",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = Version.class)
final class PlanCommand implements Callable<Integer> {
    private static final Duration USUAL_SPAN = Duration.ofHours(2);
    private static final int MOST_NAMED = 12;

    private final Shell shell;

    @Spec
    CommandSpec spec;

    @Option(names = "--model", paramLabel = "NAME", description = "The model or pool to ask about (default: each).")
    @Nullable
    String model;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Requests a second at all replicas, or 2x for twice those seen.")
    @Nullable
    String rate;

    @Option(names = "--prompt-tokens", paramLabel = "N", description = "Their mean, or 2x for twice that seen.")
    @Nullable
    String promptTokens;

    @Option(names = "--output-tokens", paramLabel = "N", description = "The same.")
    @Nullable
    String outputTokens;

    @Option(
            names = "--hit-rate",
            paramLabel = "SHARE",
            description = "Of the prefix cache (default: the cached tokens stay as seen).")
    @Nullable
    String hitRate;

    @Option(names = "--replicas", paramLabel = "N", description = "How many serve it, or -2 for two fewer than now.")
    @Nullable
    String replicas;

    @Option(names = "--max-batch", paramLabel = "N", description = "The batch cap, such as vLLM's --max-num-seqs.")
    @Nullable
    String maxBatch;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write a report in .html, .md or .json.")
    @Nullable
    Path output;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Mixin
    PastOptions past = new PastOptions();

    private record Seen(Span span, List<Pool> pools) {}

    PlanCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        String ending = output == null ? "" : ExportFile.check(output, CapacityReports.PLAN_ENDINGS);
        Seen seen = past.ask(shell, site -> USUAL_SPAN, (history, span) -> {
            List<Pool> pools = history.pools(span);
            history.omissions().forEach(shell::warn);
            return new Seen(span, pools);
        });
        if (seen.pools().isEmpty()) {
            throw new CommandFailure("no engine gave metrics from "
                    + shell.times().span(seen.span()) + "; --from or --last reaches further back");
        }
        List<Prediction> answers = chosen(seen.pools()).stream()
                .map(pool -> new Planner(pool, QuestionFields.read(pool, this::typed, name -> "--" + name))
                        .predict(ending.equals("html")))
                .toList();
        shell.say(
                json
                        ? Json.line(PlanJson.of(seen.span(), answers))
                        : CapacityReports.of(seen.span(), answers, CapacityReports.TERMINAL, shell.times()));
        if (output != null) {
            AtomicFile.write(output, CapacityReports.of(seen.span(), answers, ending, shell.times()));
        }
        return 0;
    }

    private Optional<String> typed(String flag) {
        return Optional.ofNullable(spec.findOption("--" + flag).getValue());
    }

    /** The busiest first. A rate or a number of replicas can be about one pool only. */
    private List<Pool> chosen(List<Pool> pools) {
        boolean byName = pools.stream().anyMatch(pool -> pool.name().equalsIgnoreCase(model));
        List<Pool> chosen = pools.stream()
                .filter(pool -> model == null || model.equalsIgnoreCase(byName ? pool.name() : pool.model()))
                .sorted(Comparator.comparingDouble(pool -> -Signal.Merge.MAX.of(0, pool.rate())))
                .toList();
        String names = pools.stream()
                        .limit(MOST_NAMED)
                        .map(pool -> '"' + Text.line(pool.name(), 120) + '"')
                        .collect(joining(", "))
                + (pools.size() > MOST_NAMED ? " and more" : "");
        if (chosen.isEmpty()) {
            throw new ConfigException("--model: there is no such model, only " + names);
        }
        if (chosen.size() > 1
                && Stream.of(rate, replicas).anyMatch(text -> text != null && !text.matches("(?is)[+-].*|.*[x×]"))) {
            throw new ConfigException("there are several pools, so name one with --model: " + names);
        }
        return chosen;
    }
}
