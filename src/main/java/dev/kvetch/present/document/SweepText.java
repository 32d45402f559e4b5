package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A sweep's figures in words and rows, which the terminal, the screen and the report all show. */
public final class SweepText {
    /** @param unreached whether a higher load could still give it a value */
    public record Fact(String name, String value, String meaning, boolean unreached) {
        Fact(String name, String value, String meaning) {
            this(name, value, meaning, false);
        }
    }

    private SweepText() {}

    public static List<Fact> facts(Capacity capacity) {
        LoadKind kind = capacity.run().kind();
        Function<Function<SweepStep, String>, String> atBest =
                figure -> capacity.best().map(figure).orElse("–");
        String whyNoCost = capacity.run().gpuPrice().isEmpty() ? "no price" : "no GPU count";
        String least = capacity.atLeast() ? "≥ " : "";
        return List.of(
                new Fact(
                        "Inside the SLO",
                        atBest.apply(step -> least + figure(Unit.PER_SECOND, step.requestRate())),
                        "Requests served at the highest load that met the SLO, with every lower load meeting it too"
                                + capacity.best()
                                        .map(step -> ": " + kind.format(step.load()) + ".")
                                        .orElse(".")),
                new Fact(
                        "Concurrent users",
                        atBest.apply(step -> least + figure(Unit.COUNT, step.inFlight())),
                        "The mean number of requests in flight at that load. People who read between their requests can be many more."),
                new Fact(
                        "Output",
                        atBest.apply(step -> figure(Unit.TOKENS_PER_SECOND, step.tokenRate())),
                        "Output tokens at that load."),
                new Fact(
                        "Per million tokens",
                        atBest.apply(step -> Double.isFinite(capacity.costPerMillionTokens(step))
                                ? Unit.MONEY.format(capacity.costPerMillionTokens(step))
                                : whyNoCost),
                        "What the GPUs cost for a million output tokens at that load. "
                                + capacity.best()
                                        .filter(step -> Double.isFinite(capacity.costPerMillionTokens(step)))
                                        .map(step -> "That is " + Unit.COUNT.format(capacity.gpus(step)) + " GPU at "
                                                + Unit.MONEY.format(capacity.run()
                                                        .gpuPrice()
                                                        .orElseThrow()) + " a GPU-hour.")
                                        .orElse("It needs the price of a GPU-hour and the number of GPUs.")),
                new Fact(
                        "Knee",
                        capacity.knee().map(kind::format).orElse("Not reached"),
                        "The load beyond which throughput stops growing and only the queue grows.",
                        capacity.knee().isEmpty()),
                new Fact(
                        "Limit",
                        capacity.limit().kind().label(),
                        capacity.limit().text(),
                        capacity.limit().kind() == Bottleneck.Kind.NONE));
    }

    /** With a row of titles first. */
    public static List<List<String>> steps(Capacity capacity) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "Load",
                "SLO",
                "Requests",
                "Served",
                "Goodput",
                "Output",
                "TTFT p95",
                "TPOT p95",
                "Running",
                "Waiting",
                "KV",
                "Hits"));
        for (SweepStep step : capacity.run().steps()) {
            SweepStep.Engine engine = step.engine();
            String slo = step.insideSlo() ? "inside" : "outside";
            String failed = step.failed() > 0 ? " (" + step.failed() + " failed)" : "";
            rows.add(List.of(
                    capacity.run().kind().format(step.load()),
                    step.doubts().isEmpty() ? slo : slo + ", unreliable",
                    step.requests() + failed,
                    figure(Unit.PER_SECOND, step.requestRate()),
                    figure(Unit.PER_SECOND, step.goodput()),
                    figure(Unit.TOKENS_PER_SECOND, step.tokenRate()),
                    figure(Unit.SECONDS, step.of(Measure.TTFT).p95()),
                    figure(Unit.SECONDS, step.of(Measure.TPOT).p95()),
                    figure(Unit.COUNT, engine.running()),
                    figure(Unit.COUNT, engine.waiting()),
                    figure(Unit.RATIO, engine.peakKvUsage()),
                    figure(Unit.RATIO, engine.hitRate())));
        }
        return rows;
    }

    /** Why the next step broke the SLO, which limit was hit, and what makes the run unreliable. */
    public static List<String> remarks(Capacity capacity) {
        SweepRun run = capacity.run();
        List<String> remarks = new ArrayList<>();
        capacity.doubts().stream().skip(1).forEach(doubt -> remarks.add("Also: " + doubt + "."));
        run.steps().stream()
                .filter(step -> !step.insideSlo())
                .findFirst()
                .filter(step -> step.requests() > 0)
                .ifPresent(step -> remarks.add("The SLO first broke at "
                        + run.kind().format(step.load()) + ": " + String.join("; ", step.breaches()) + "."));
        if (!run.steps().isEmpty()) {
            remarks.add(capacity.limit().text());
        }
        if (!run.steps().isEmpty()
                && run.steps().stream()
                        .allMatch(step -> Double.isNaN(step.engine().running()))) {
            remarks.add("Without the engine's metrics, other traffic and restarts could not be checked.");
        }
        return remarks;
    }

    /** With a row of titles first. */
    public static List<List<String>> comparison(Capacity before, Capacity after, Times times) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("", title(before.run(), times), title(after.run(), times), "Change"));
        List<BiFunction<Capacity, SweepStep, Double>> figures = List.of(
                (all, step) -> step.requestRate(),
                (all, step) -> step.inFlight(),
                (all, step) -> step.tokenRate(),
                Capacity::costPerMillionTokens);
        for (int i = 0; i < facts(after).size(); i++) {
            int row = i;
            ToDoubleFunction<Capacity> figure = one -> row < figures.size()
                    ? one.best().map(step -> figures.get(row).apply(one, step)).orElse(Double.NaN)
                    : Double.NaN;
            double change = figure.applyAsDouble(after) / figure.applyAsDouble(before) - 1;
            rows.add(List.of(
                    facts(after).get(i).name(),
                    facts(before).get(i).value(),
                    facts(after).get(i).value(),
                    Double.isFinite(change) ? String.format(Locale.ROOT, "%+.0f%%", 100 * change) : ""));
        }
        return rows;
    }

    /** What keeps two runs from being compared like with like. */
    public static List<String> caveats(Capacity before, Capacity after, Times times) {
        List<String> caveats = new ArrayList<>();
        Stream.of(before, after)
                .filter(one -> !one.conclusive())
                .forEach(one -> caveats.add("The run of " + title(one.run(), times) + " is inconclusive: "
                        + one.doubts().get(0) + "."));
        if (!before.run().workload().equals(after.run().workload())) {
            caveats.add("The workloads differ: " + before.run().workload() + ", against "
                    + after.run().workload() + ".");
        }
        if (!before.run().sloInWords().equals(after.run().sloInWords())) {
            caveats.add("The SLOs differ: " + before.run().sloInWords() + ", against "
                    + after.run().sloInWords() + ".");
        }
        if (before.run().kind() != after.run().kind()) {
            caveats.add("One run stepped through concurrency, and the other through arrival rates.");
        }
        return caveats;
    }

    public static String title(SweepRun run, Times times) {
        return run.target() + ", " + times.date(run.started()).substring(5, 16);
    }

    public static String of(Capacity capacity) {
        SweepRun run = capacity.run();
        return String.join(
                "\n\n",
                Table.of(steps(capacity), 2),
                capacity.headline()
                        + (capacity.conclusive() ? "." : ". These figures are not reliable enough to plan with:"),
                Table.of(
                        facts(capacity).stream()
                                .map(fact -> List.of("  " + fact.name(), fact.value()))
                                .toList(),
                        2),
                Stream.concat(
                                remarks(capacity).stream(),
                                Stream.of("Workload: " + run.workload() + ". SLO " + run.sloInWords() + "."))
                        .collect(joining("\n")));
    }

    public static String compare(Capacity before, Capacity after, Times times) {
        return Stream.concat(
                        Stream.of(Table.of(comparison(before, after, times), 1)),
                        caveats(before, after, times).stream())
                .collect(joining("\n\n"));
    }

    /** A row for each step, in base units. */
    public static String csv(Capacity capacity) {
        SweepRun run = capacity.run();
        Csv csv = new Csv();
        csv.text(
                "target",
                "model",
                run.kind().id(),
                "zone",
                "inside_slo",
                "requests",
                "failed",
                "good",
                "requests_per_second",
                "goodput",
                "output_tokens_per_second",
                "in_flight",
                "cost_per_million_tokens");
        Stream.of(Measure.values())
                .forEach(measure ->
                        Stream.of("mean", "p50", "p95", "p99").forEach(stat -> csv.text(measure.id() + "_" + stat)));
        csv.text("running", "waiting", "peak_kv_usage", "preemptions", "prefix_hit_rate", "engine_ttft_mean", "doubts")
                .endRow();
        for (SweepStep step : run.steps()) {
            SweepStep.Engine engine = step.engine();
            csv.text(run.target(), run.model())
                    .numbers(step.load())
                    .text(capacity.zone(step).id(), String.valueOf(step.insideSlo()))
                    .numbers(
                            step.requests(),
                            step.failed(),
                            step.good(),
                            step.requestRate(),
                            step.goodput(),
                            step.tokenRate(),
                            step.inFlight(),
                            capacity.costPerMillionTokens(step));
            Stream.of(Measure.values())
                    .map(step::of)
                    .forEach(figures -> csv.numbers(figures.mean(), figures.p50(), figures.p95(), figures.p99()));
            csv.numbers(
                            engine.running(),
                            engine.waiting(),
                            engine.peakKvUsage(),
                            engine.preemptions(),
                            engine.hitRate(),
                            engine.ttft())
                    .text(step.doubts().stream().map(SweepStep.Doubt::text).collect(joining("; ")))
                    .endRow();
        }
        return csv.toString();
    }

    private static String figure(Unit unit, double value) {
        return Double.isFinite(value) ? unit.format(value) : "–";
    }
}
