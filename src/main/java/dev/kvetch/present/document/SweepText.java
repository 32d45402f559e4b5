package dev.kvetch.present.document;

import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Acceptance;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.Times;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A sweep's figures in words and rows, which the terminal, the screen and the report all show. */
public final class SweepText {
    /** @param unreached whether a higher load could still give it a value */
    public record Fact(String name, String value, String meaning, boolean unreached) {
        Fact(String name, String value, String meaning) {
            this(name, value, meaning, false);
        }
    }

    static final String PEAK = "Peak output";

    private static final double COARSE_FACTOR = 1.25;

    private SweepText() {}

    public static List<Fact> facts(Capacity capacity) {
        LoadKind kind = capacity.run().kind();
        Function<Function<SweepStep, String>, String> atBest =
                figure -> capacity.best().map(figure).orElse("–");
        String brokenBy =
                capacity.atLeast() ? "Not broken" : capacity.limit().kind().label();
        String brokenHow =
                capacity.atLeast() ? "No step broke the SLO." : capacity.limit().text();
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
                        atBest.apply(step -> cost(capacity, step)),
                        "What the GPUs cost for a million output tokens at that load. "
                                + capacity.best()
                                        .filter(step -> Double.isFinite(capacity.costPerMillionTokens(step)))
                                        .map(step -> "That is " + Unit.COUNT.format(capacity.gpus(step)) + " GPU at "
                                                + Unit.MONEY.format(capacity.run()
                                                        .gpuPrice()
                                                        .orElseThrow()) + " a GPU-hour.")
                                        .orElse("It needs the price of a GPU-hour and the number of GPUs.")),
                new Fact("SLO broken by", brokenBy, brokenHow, capacity.atLeast()),
                new Fact(
                        "Knee",
                        capacity.knee().map(kind::format).orElse("Not reached"),
                        "The load beyond which throughput stops growing and only the queue grows.",
                        capacity.knee().isEmpty()),
                new Fact(
                        PEAK,
                        capacity.peak()
                                .map(step -> (capacity.peakAtLeast() ? "≥ " : "")
                                        + figure(Unit.TOKENS_PER_SECOND, step.tokenRate()))
                                .orElse("–"),
                        "The most output at any step, inside the SLO or not"
                                + capacity.peak()
                                        .map(step -> ": " + kind.format(step.load()) + ".")
                                        .orElse(".")),
                new Fact(
                        "Peak limited by",
                        capacity.peakLimit().kind().label(),
                        capacity.peakLimit().text(),
                        capacity.peakAtLeast()));
    }

    private static String cost(Capacity capacity, SweepStep step) {
        double cost = capacity.costPerMillionTokens(step);
        if (!Double.isFinite(cost)) {
            return capacity.run().gpuPrice().isEmpty() ? "no price" : "no GPU count";
        }
        return Unit.MONEY.format(cost) + (step.fellShort() ? ", in doubt" : "");
    }

    /** The verdict on the requirement where there is one, unless the run cannot be trusted. */
    public static String lead(Capacity capacity) {
        return capacity.acceptance()
                .filter(found -> capacity.conclusive())
                .map(SweepText::verdict)
                .orElseGet(capacity::headline);
    }

    static String verdict(Acceptance found) {
        return found.outcome().label() + ": the requirement is " + rate(found.required()) + ", and " + found.reason();
    }

    /** With every digit that the user typed. */
    static String rate(double required) {
        return BigDecimal.valueOf(required)
                        .round(new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString()
                + (required == 1 ? " request/s" : " requests/s");
    }

    /** Empty when the run cannot tell. */
    static Optional<String> replicasNeeded(Capacity capacity) {
        String unit = capacity.run().setup().replicas() > 0 ? "replica" : "such server";
        boolean open = capacity.atLeast() || isCoarse(capacity);
        return capacity.acceptance().stream()
                .flatMapToInt(found -> found.replicasNeeded().stream())
                .mapToObj(count -> (open && count > 1 ? "at most " : "") + Text.count(count, unit))
                .findFirst();
    }

    /** Whether the steps on either side of the SLO's edge lie far apart. */
    private static boolean isCoarse(Capacity capacity) {
        SweepRun run = capacity.run();
        return run.firstOutside().map(run::offered).orElse(Double.NaN)
                > COARSE_FACTOR * capacity.best().map(run::offered).orElse(Double.NaN);
    }

    /** What follows the lead: why the SLO broke, what limits the peak, and what makes the run unreliable. */
    public static List<String> remarks(Capacity capacity) {
        SweepRun run = capacity.run();
        List<String> remarks = new ArrayList<>();
        capacity.acceptance()
                .ifPresent(found -> remarks.add((capacity.conclusive() ? capacity.headline() : verdict(found)) + "."));
        replicasNeeded(capacity)
                .ifPresent(count -> remarks.add(
                        "The required rate takes " + count + ", with the load spread evenly and none to spare."));
        capacity.doubts().stream().skip(1).forEach(doubt -> remarks.add("Also: " + doubt + "."));
        run.firstOutside()
                .filter(step -> step.requests() > 0)
                .ifPresent(step -> remarks.add("The SLO first broke at "
                        + run.kind().format(step.load()) + ": " + String.join("; ", step.breaches()) + "."
                        + (capacity.limit().kind() == Bottleneck.Kind.ERRORS
                                ? ""
                                : " " + capacity.limit().text())));
        peak(capacity).ifPresent(remarks::add);
        if (isCoarse(capacity)) {
            remarks.add("No step lies between "
                    + run.kind().format(capacity.best().orElseThrow().load()) + " and "
                    + run.kind().format(run.firstOutside().orElseThrow().load()) + ", so the capacity may be higher.");
        }

        if (capacity.best().filter(SweepStep::fellShort).isPresent()) {
            remarks.add("The rate and the cost are those of shorter requests than the workload's.");
        }
        capacity.best()
                .map(step -> Delivered.of(step.each()))
                .filter(Delivered::promptsRanLong)
                .ifPresent(lengths -> remarks.add("The server counted a mean of " + Math.round(lengths.prompt())
                        + " tokens in prompts that were meant to have " + Math.round(lengths.promptAsked())
                        + ", so it had more to prefill than was asked."));
        if (run.steps().stream().anyMatch(step -> Double.isNaN(step.good()) && !step.keepsItsRequests())) {
            remarks.add(
                    "The run was saved without its requests, so its goodput cannot be judged again under another SLO.");
        }
        if (!run.steps().isEmpty()
                && run.steps().stream()
                        .allMatch(step -> Double.isNaN(step.engine().running()))) {
            remarks.add("Without the engine's metrics, other traffic and restarts could not be checked.");
        }
        return remarks;
    }

    private static Optional<String> peak(Capacity capacity) {
        Bottleneck limit = capacity.peakLimit();
        if (capacity.peakAtLeast()) {
            return capacity.peak().map(step -> "No step saturated it, so its peak was not reached.");
        }
        if (limit.kind() == capacity.limit().kind() && !capacity.atLeast()) {
            return Optional.of("The peak has the same limit.").filter(same -> limit.kind() != Bottleneck.Kind.UNKNOWN);
        }
        return Optional.of("What limits the peak" + (capacity.atLeast() ? ": " : " is another matter: ")
                + Character.toLowerCase(limit.text().charAt(0)) + limit.text().substring(1));
    }

    public static String title(SweepRun run, Times times) {
        return (run.terms().name().isEmpty()
                        ? run.target()
                        : Text.line(run.terms().name(), 40)) + ", "
                + times.date(run.started()).substring(5, 16);
    }

    public static String of(Capacity capacity, Times times) {
        return String.join(
                "\n\n",
                Table.of(SweepTables.steps(capacity), 2),
                Table.of(SweepTables.work(capacity.run()), 1),
                lead(capacity)
                        + (capacity.conclusive() ? "." : ". These figures are not reliable enough to plan with:"),
                Table.of(
                        facts(capacity).stream()
                                .map(fact -> List.of("  " + fact.name(), fact.value()))
                                .toList(),
                        2),
                String.join("\n", remarks(capacity)),
                Table.of(SweepTables.particulars(capacity, times), 2));
    }

    static String figure(Unit unit, double value) {
        return Double.isFinite(value) ? unit.format(value) : "–";
    }
}
