package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.present.view.Noise;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Two sweeps side by side: what was changed between them, what that did, and how much of it may be chance. */
public final class SweepComparison {

    private final Capacity before;
    private final Capacity after;
    private final Times times;

    public SweepComparison(Capacity before, Capacity after, Times times) {
        this.before = before;
        this.after = after;
        this.times = times;
    }

    public String text() {
        return Stream.of(
                        String.join("\n", summary()),
                        String.join("\n", changes()),
                        Table.of(figures(), 1),
                        String.join("\n", caveats()))
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"));
    }

    /** A sentence on the peak, and one on the rate inside the SLO. */
    public List<String> summary() {
        List<String> sentences = new ArrayList<>();
        Difference peak = peak(SweepStep::tokenRate);
        if (peak.known()) {
            sentences.add(peak.words(
                    before.peakAtLeast() || after.peakAtLeast() ? "The most output measured" : "Peak output",
                    Unit.TOKENS_PER_SECOND));
        }
        Difference inside = inside((run, step) -> step.requestRate());
        if (inside.known()) {
            sentences.add(inside.words(
                    sameSlo() ? "The rate inside the SLO" : "Under two different SLOs, the rate inside them",
                    Unit.PER_SECOND));
        } else if (before.best().isPresent() != after.best().isPresent()) {
            sentences.add(
                    "Only the " + (after.best().isPresent() ? "second" : "first") + " run had a load inside its SLO.");
        }
        return sentences;
    }

    /** What differs in the set-up and the test, a sentence each. */
    public List<String> changes() {
        SweepRun one = before.run();
        SweepRun other = after.run();
        Map<String, String> earlier = conditions(before);
        Map<String, String> later = conditions(after);
        List<String> changes = new ArrayList<>();
        boolean bothTold = !one.facts().isEmpty() && !other.facts().isEmpty();
        earlier.forEach((name, value) -> {
            if (!later.getOrDefault(name, value).equals(value)) {
                changes.add("Changed: " + name + ", from " + value + " to " + later.get(name) + ".");
            }
        });
        List<String> lone = Stream.of(one, other)
                .flatMap(run -> run.facts().entrySet().stream())
                .filter(fact -> earlier.containsKey(fact.getKey()) != later.containsKey(fact.getKey()))
                .map(fact -> fact.getKey() + " " + fact.getValue())
                .toList();
        if (bothTold && !lone.isEmpty()) {
            changes.add("On record for only one of the runs: " + String.join(", ", lone) + ".");
        }
        if (!bothTold) {
            changes.add(
                    "The engine's version and settings are not on record for both runs, so a change to them would not show.");
        } else if (changes.isEmpty()) {
            changes.add(
                    "Nothing on record was changed. A setting that the engine does not report shows only if it was stated.");
        }
        return changes;
    }

    /** With a row of titles first. */
    public List<List<String>> figures() {
        List<List<String>> rows = new ArrayList<>();
        String first = SweepText.title(before.run(), times);
        String second = SweepText.title(after.run(), times);
        rows.add(
                first.equals(second)
                        ? List.of("", first + " (first)", second + " (second)", "Change", "Noise", "")
                        : List.of("", first, second, "Change", "Noise", ""));
        List<Difference> changes = List.of(
                inside((run, step) -> step.requestRate()),
                inside((run, step) -> step.inFlight()),
                inside((run, step) -> step.tokenRate()),
                inside(Capacity::costPerMillionTokens));
        List<SweepText.Fact> earlier = SweepText.facts(before);
        List<SweepText.Fact> later = SweepText.facts(after);
        for (int i = 0; i < later.size(); i++) {
            Difference otherwise = later.get(i).name().equals(SweepText.PEAK)
                    ? peak(SweepStep::tokenRate)
                    : new Difference(Double.NaN, Double.NaN, Double.NaN);
            rows.add((i < changes.size() ? changes.get(i) : otherwise)
                    .row(
                            later.get(i).name(),
                            earlier.get(i).value(),
                            later.get(i).value()));
        }
        equalLoads().forEach(load -> rows.addAll(at(load)));
        return rows;
    }

    /** What keeps the two from being compared like with like. */
    public List<String> caveats() {
        List<String> caveats = new ArrayList<>();
        for (Capacity one : List.of(before, after)) {
            String which = "The run of " + SweepText.title(one.run(), times);
            if (!one.conclusive()) {
                caveats.add(which + " is inconclusive: " + one.doubts().get(0) + ".");
            }
            if (one.peakAtLeast()) {
                caveats.add(which + " was not saturated, so its peak may be higher.");
            }
            if (!one.run().steps().stream().allMatch(SweepStep::keepsItsRequests)) {
                caveats.add(which + " was saved without its requests, so the noise of its latencies is not known.");
            }
        }
        if (!before.run().workload().equals(after.run().workload())) {
            caveats.add("The workloads differ, so a difference may be theirs and not the server's.");
        }
        if (!sameSlo()) {
            caveats.add(
                    "The SLOs differ, so the figures inside them are not alike. Judge one run again under the other's SLO.");
        }
        if (equalLoads().isEmpty()) {
            caveats.add("The runs have no step in common, so their latencies cannot be compared at equal load.");
        }
        return caveats.stream().distinct().toList();
    }

    private boolean sameSlo() {
        return before.run().sloInWords().equals(after.run().sloInWords());
    }

    private static Map<String, String> conditions(Capacity capacity) {
        SweepRun run = capacity.run();
        Map<String, String> all = new LinkedHashMap<>(run.facts());
        capacity.batchCap()
                .ifPresent(cap -> all.put("the batch size at which requests waited", String.valueOf(Math.round(cap))));
        all.put("the target", run.target());
        all.put("the model", run.model());
        if (run.setup().replicas() > 0) {
            all.put("the number of replicas", String.valueOf(run.setup().replicas()));
        }
        all.put("the workload", "“" + run.workload() + "”");
        all.put("the SLO", "“" + run.sloInWords() + "”");
        all.put("the kind of load", run.kind().label().toLowerCase(Locale.ROOT));
        run.gpuPrice().ifPresent(price -> all.put("the price of a GPU-hour", Unit.MONEY.format(price)));
        run.terms().gpus().ifPresent(count -> all.put("the number of GPUs", Unit.COUNT.format(count)));
        return all;
    }

    private Difference peak(ToDoubleFunction<SweepStep> figure) {
        ToDoubleFunction<Capacity> value =
                run -> run.peak().map(figure::applyAsDouble).orElse(Double.NaN);
        ToDoubleFunction<Capacity> noise =
                run -> run.peak().map(Noise::ofThroughput).orElse(Double.NaN);
        return new Difference(
                value.applyAsDouble(before),
                value.applyAsDouble(after),
                Noise.between(noise.applyAsDouble(before), noise.applyAsDouble(after)));
    }

    /** The lower run's true capacity lies anywhere up to its next step, so a smaller difference than that shows nothing. */
    private Difference inside(BiFunction<Capacity, SweepStep, Double> figure) {
        if (before.best().isEmpty() || after.best().isEmpty()) {
            return new Difference(Double.NaN, Double.NaN, Double.NaN);
        }
        SweepStep earlier = before.best().get();
        SweepStep later = after.best().get();
        Capacity lower = earlier.requestRate() <= later.requestRate() ? before : after;
        SweepStep its = lower.best().orElseThrow();
        double gap = lower.run()
                .firstOutside()
                .map(next -> Math.max(0, figure.apply(lower, next) / figure.apply(lower, its) - 1))
                .orElse(0.0);
        return new Difference(
                figure.apply(before, earlier),
                figure.apply(after, later),
                Noise.between(Noise.ofThroughput(earlier), Noise.ofThroughput(later)),
                gap);
    }

    /** Of the loads that both ran: the highest that both had inside the SLO, or else the lowest; and the highest of all. */
    private List<Double> equalLoads() {
        List<Double> common = after.run().steps().stream()
                .map(SweepStep::load)
                .filter(load -> before.run().kind() == after.run().kind()
                        && step(before, load).isPresent())
                .toList();
        if (common.isEmpty()) {
            return common;
        }
        double inside = Stream.of(before, after)
                .mapToDouble(run -> run.best().map(SweepStep::load).orElse(0.0))
                .min()
                .orElseThrow();
        return Stream.of(
                        common.stream().filter(load -> load <= inside).reduce(common.get(0), Math::max),
                        common.get(common.size() - 1))
                .distinct()
                .toList();
    }

    private List<List<String>> at(double load) {
        SweepStep earlier = step(before, load).orElseThrow();
        SweepStep later = step(after, load).orElseThrow();
        String where = " at " + after.run().kind().format(load);
        List<List<String>> rows = new ArrayList<>();
        rows.add(new Difference(
                        earlier.tokenRate(),
                        later.tokenRate(),
                        Noise.between(Noise.ofThroughput(earlier), Noise.ofThroughput(later)))
                .row("Output" + where, Unit.TOKENS_PER_SECOND));
        for (Slo.Limit limit : after.run().latencies()) {
            Measure measure = Measure.judgedBy(limit);
            double percentile = limit.percentile();
            rows.add(new Difference(
                            earlier.at(measure, percentile),
                            later.at(measure, percentile),
                            Noise.between(
                                    Noise.ofLatency(earlier, measure, percentile),
                                    Noise.ofLatency(later, measure, percentile)))
                    .row(SweepTables.name(limit) + where, Unit.SECONDS));
        }
        return rows;
    }

    private static Optional<SweepStep> step(Capacity capacity, double load) {
        return capacity.run().steps().stream()
                .filter(step -> step.load() == load)
                .findFirst();
    }
}
