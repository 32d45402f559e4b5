package dev.kvetch.model.result;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A sweep, whole or as far as it has come.
 *
 * @param workload in words
 * @param seed gives the same lengths and arrival times again
 * @param steps from the least load to the most
 * @param remedies the engine's own advice
 * @param ending why it ended; empty while it runs
 * @param doubts what makes the whole run unreliable
 * @param runUnder the SLO that steered it, in words, once it has been judged by another; otherwise empty
 */
public record SweepRun(
        long started,
        String target,
        String model,
        LoadKind kind,
        String workload,
        OptionalInt seed,
        Setup setup,
        SweepTerms terms,
        List<SweepStep> steps,
        Map<Cause, String> remedies,
        String ending,
        List<String> doubts,
        String runUnder) {

    public SweepRun with(List<SweepStep> measured, Map<Cause, String> advice, String why, List<String> spoilers) {
        return new SweepRun(
                started,
                target,
                model,
                kind,
                workload,
                seed,
                setup,
                terms,
                measured.stream()
                        .sorted(Comparator.comparingDouble(SweepStep::load))
                        .toList(),
                Map.copyOf(advice),
                why,
                List.copyOf(spoilers),
                runUnder);
    }

    /** @param judged its steps, as the new terms judge them */
    public SweepRun under(SweepTerms other, List<SweepStep> judged) {
        String first = runUnder.isEmpty() ? sloInWords() : runUnder;
        return new SweepRun(
                started,
                target,
                model,
                kind,
                workload,
                seed,
                setup,
                other,
                judged,
                remedies,
                ending,
                doubts,
                first.equals(inWords(other.slo())) ? "" : first);
    }

    public Slo slo() {
        return terms.slo();
    }

    public OptionalDouble gpuPrice() {
        return terms.gpuPrice();
    }

    /** What the engine told, and where it told nothing, what the user stated. */
    public Map<String, String> facts() {
        Map<String, String> facts = new TreeMap<>(terms.stated());
        facts.putAll(setup.facts());
        return facts;
    }

    /** The requests a second that a step put to the server. Those in flight come only as fast as they are served. */
    public double offered(SweepStep step) {
        return switch (kind) {
            case CONCURRENCY -> step.requestRate();
            case RATE -> step.load();
            case SPEED -> step.requests() / step.seconds();
        };
    }

    /** The lowest step outside the SLO. */
    public Optional<SweepStep> firstOutside() {
        return steps.stream().filter(step -> !step.insideSlo()).findFirst();
    }

    /** About the time in which it loaded the server. Its last answers come after the measured span. */
    public Span span() {
        long end = steps.stream()
                .mapToLong(step -> step.started() + Math.round(1000 * step.seconds()))
                .max()
                .orElse(started);
        return new Span(started, end + ProbeSpec.DEFAULT_TIMEOUT.toMillis());
    }

    /** The limits that a probe can check, each at the level where it is first broken. */
    public static List<Slo.Limit> limitsOf(Slo slo) {
        return slo.limits().stream()
                .filter(limit -> Measure.of(limit.kpi()).isPresent() && Double.isFinite(limit.first()))
                .toList();
    }

    /** Each limit's latency, and TTFT and TPOT even with no limit on them. Those have an infinite one. */
    public List<Slo.Limit> latencies() {
        List<Slo.Limit> shown = new ArrayList<>(limitsOf(slo()));
        Stream.of(Kpi.TTFT, Kpi.TPOT)
                .filter(kpi -> shown.stream().noneMatch(limit -> limit.kpi() == kpi))
                .toList()
                .forEach(
                        kpi -> shown.add(new Slo.Limit(kpi, 0.95, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY)));
        shown.sort(Comparator.comparing(Slo.Limit::kpi).thenComparing(Slo.Limit::percentile));
        return shown;
    }

    public String sloInWords() {
        return inWords(slo());
    }

    public static String inWords(Slo slo) {
        return slo.name() + ": "
                + Stream.concat(
                                limitsOf(slo).stream()
                                        .map(limit -> limit.kpi().shortLabel() + " " + limit.percentileLabel() + " ≤ "
                                                + Unit.SECONDS.format(limit.first())),
                                Stream.of("at most 1% failed"))
                        .collect(joining(", "));
    }
}
