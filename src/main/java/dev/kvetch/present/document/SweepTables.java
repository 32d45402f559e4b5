package dev.kvetch.present.document;

import static dev.kvetch.present.document.SweepText.figure;
import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Setup;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/** A sweep's tables, which the terminal, the screen and the report all show. */
public final class SweepTables {
    private static final String NOT_KNOWN = "not known";

    private SweepTables() {}

    /** What the client saw, with a row of titles first. Every limit of the SLO has a column. */
    public static List<List<String>> steps(Capacity capacity) {
        SweepRun run = capacity.run();
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(
                        Stream.of("Load", "SLO", "Requests", "Served", "Goodput", "Output"),
                        run.latencies().stream().map(SweepTables::name))
                .toList());
        for (SweepStep step : run.steps()) {
            rows.add(Stream.concat(
                            Stream.of(
                                    run.kind().format(step.load()),
                                    standing(step, run),
                                    step.requests() + (step.failed() > 0 ? " (" + step.failed() + " failed)" : ""),
                                    figure(Unit.PER_SECOND, step.requestRate()),
                                    figure(Unit.PER_SECOND, step.goodput()),
                                    figure(Unit.TOKENS_PER_SECOND, step.tokenRate())),
                            run.latencies().stream()
                                    .map(limit ->
                                            figure(Unit.SECONDS, step.at(Measure.judgedBy(limit), limit.percentile()))))
                    .toList());
        }
        return rows;
    }

    /** The mean lengths that were delivered and the engine's own figures, with a row of titles first. */
    public static List<List<String>> work(SweepRun run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Load", "Tokens in", "Asked", "Tokens out", "Asked", "Running", "Waiting", "KV", "Hits"));
        for (SweepStep step : run.steps()) {
            Delivered lengths = Delivered.of(step.each());
            SweepStep.Engine engine = step.engine();
            rows.add(List.of(
                    run.kind().format(step.load()),
                    tokens(lengths.prompt()),
                    tokens(lengths.promptAsked()),
                    tokens(lengths.output()),
                    tokens(lengths.outputAsked()),
                    figure(Unit.COUNT, engine.running()),
                    figure(Unit.COUNT, engine.waiting()),
                    figure(Unit.RATIO, engine.peakKvUsage()),
                    figure(Unit.RATIO, engine.hitRate())));
        }
        return rows;
    }

    /** What somebody who signs the run vouches for. Each row is a name and its value. */
    public static List<List<String>> particulars(Capacity capacity, Times times) {
        SweepRun run = capacity.run();
        Map<String, String> rows = new LinkedHashMap<>();
        rows.put("Name", run.terms().name());
        rows.put(
                "Run",
                times.date(run.started())
                        + (run.terms().by().isEmpty()
                                ? ""
                                : ", by " + run.terms().by()));
        rows.put(
                "Target",
                run.target()
                        + (run.setup().replicas() > 1 ? ", with " + run.setup().replicas() + " replicas" : ""));
        rows.put("Model", run.model());
        Setup.IDENTITY.forEach(name -> rows.put(name, fact(run, name)));
        String settings = run.facts().keySet().stream()
                .filter(name -> !Setup.IDENTITY.contains(name))
                .map(name -> name + " " + fact(run, name))
                .collect(joining(", "));
        rows.put("Settings", settings.isEmpty() ? NOT_KNOWN : settings);
        rows.put("Workload", run.workload());
        rows.put(
                "Delivered",
                capacity.best()
                        .or(() -> run.steps().stream().findFirst())
                        .map(step -> delivered(step, run))
                        .orElse(""));
        run.seed().ifPresent(seed -> rows.put("Seed", String.valueOf(seed)));
        rows.put("SLO", run.sloInWords());
        rows.put("Run under", run.runUnder());
        run.terms().required().ifPresent(rate -> rows.put("Requirement", SweepText.rate(rate) + " inside the SLO"));
        // A sweep that is under way has no ending yet, and no verdict.
        capacity.acceptance().filter(found -> !run.ending().isEmpty()).ifPresent(found -> {
            rows.put("Verdict", found.outcome().label());
            rows.put("Replicas needed", SweepText.replicasNeeded(capacity).orElse(NOT_KNOWN));
        });
        return rows.entrySet().stream()
                .filter(row -> !row.getValue().isEmpty())
                .map(row -> List.of(row.getKey(), row.getValue()))
                .toList();
    }

    /** Such as "TTFT p95". */
    static String name(Slo.Limit limit) {
        return limit.kpi().shortLabel() + " " + limit.percentileLabel();
    }

    /** Where the user and the engine disagree, both are given. */
    private static String fact(SweepRun run, String name) {
        String told = run.setup().facts().get(name);
        String stated = run.terms().stated().get(name);
        if (told == null) {
            return stated == null ? NOT_KNOWN : stated + " (as stated)";
        }
        return stated == null || stated.equals(told) ? told : told + " (stated as " + stated + ")";
    }

    private static String delivered(SweepStep step, SweepRun run) {
        Delivered lengths = Delivered.of(step.each());
        if (Double.isNaN(lengths.output())) {
            return "";
        }
        DoubleFunction<String> asked = tokens -> Double.isNaN(tokens) ? "" : " (" + tokens(tokens) + " asked for)";
        return "at " + run.kind().format(step.load()) + ", a mean of "
                + (Double.isNaN(lengths.prompt())
                        ? tokens(lengths.output()) + " chunks out" + asked.apply(lengths.outputAsked())
                                + "; the server gave no count of tokens"
                        : tokens(lengths.prompt()) + " tokens in" + asked.apply(lengths.promptAsked()) + " and "
                                + tokens(lengths.output()) + " out" + asked.apply(lengths.outputAsked()));
    }

    private static String standing(SweepStep step, SweepRun run) {
        if (step.engineDied()) {
            return "engine went down";
        }
        String broken = SweepRun.limitsOf(run.slo()).stream()
                .filter(step::breaks)
                .map(limit -> limit.kpi().shortLabel())
                .distinct()
                .collect(joining(", "));
        String outside = broken.isEmpty() ? "outside" : "outside (" + broken + ")";
        String side = step.insideSlo() ? "inside" : outside;
        return step.doubts().isEmpty() ? side : side + ", unreliable";
    }

    private static String tokens(double mean) {
        return Double.isFinite(mean) ? String.valueOf(Math.round(mean)) : "–";
    }
}
