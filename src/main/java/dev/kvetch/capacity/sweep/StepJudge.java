package dev.kvetch.capacity.sweep;

import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.result.SweepStep.Doubt;
import dev.kvetch.model.text.Text;
import dev.kvetch.probe.LoadStep;
import dev.kvetch.probe.LoadStep.Sample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Turns one step's requests, and the engine's own metrics, into the step's figures. */
final class StepJudge {
    /** Of requests. A step with more failures is outside the SLO, however fast the others were. */
    private static final double MOST_FAILED_SHARE = 0.01;

    /** A client that runs later than this adds its own delay to the latencies that it measures. */
    private static final double MOST_CLIENT_DELAY_SECONDS = 0.02;

    /** Keeps a rate finite when a step was aborted as it began. */
    private static final double SHORTEST_SPAN_SECONDS = 0.001;

    /** A restart at the very end of a step shows only in the scrapes that follow it. */
    private static final long LAST_SCRAPE_MILLIS = 2000;

    /** A failure's message is quoted inside one line of a table. */
    private static final int MOST_ERROR_CHARACTERS = 90;

    /** In each third of a step. The median of fewer is chance. */
    private static final int LEAST_COMPARED_REQUESTS = 3;

    /** Of the step's length. A growing queue adds to the latency in proportion to the time that passes. */
    private static final double QUEUE_GROWTH_SHARE = 0.1;

    /** Of the pairs of a late and an early request. A few slow requests do not make the late one slower this often. */
    private static final double SLOWER_PAIRS_SHARE = 0.85;

    /** Of the requests in flight. Random arrivals move their mean by less. */
    private static final double MORE_IN_FLIGHT_FACTOR = 1.3;

    /** The engine's gauges are only sampled, and may count a canary. */
    private static final double SPARE_REQUESTS = 2;

    /** Of the tokens received. They are spread evenly over each answer, which only approximates when they came. */
    private static final double MORE_TOKENS_FACTOR = 1.15;

    /** The engine has counted the tokens that are still on their way. */
    private static final double TOKENS_IN_TRANSIT_SECONDS = 0.3;

    /** What a canary may generate during a step. */
    private static final double CANARY_TOKENS = 40;

    /** A chat template's first tokens are the same in every request, so they hit the cache. */
    private static final double TEMPLATE_TOKENS = 48;

    /** Of the prompt. It stands in for the template when the prompts' length is unknown. */
    private static final double USUAL_TEMPLATE_SHARE = 0.1;

    /** Of the prompt tokens. The workload's shared part is only an estimate in tokens. */
    private static final double SPARE_HIT_SHARE = 0.1;

    /** Of answers. A proxy buffers most of them, whereas a busy client bunches only some. */
    private static final double BUFFERED_SHARE = 0.5;

    private final SweepPlan plan;
    private final LoadStep.Result result;
    private final List<Sample> measured;
    private final List<Sample> answered;
    private final List<Slo.Limit> limits;
    private final double seconds;
    private final Predicate<SweepStep.Engine> outOfCache;

    StepJudge(SweepPlan plan, LoadStep.Result result, Predicate<SweepStep.Engine> outOfCache) {
        this.outOfCache = outOfCache;
        this.plan = plan;
        this.result = result;
        this.measured = result.samples().stream()
                .filter(sample -> sample.due() >= result.from() && sample.due() < result.to() && !sample.cutShort())
                .sorted(Comparator.comparingDouble(Sample::due))
                .toList();
        this.answered =
                measured.stream().filter(sample -> sample.error().isEmpty()).toList();
        this.limits = SweepRun.limitsOf(plan.slo());
        this.seconds = Math.max(SHORTEST_SPAN_SECONDS, result.to() - result.from());
    }

    SweepStep judge(double load, EngineFrames engineFrames) {
        EngineFrames.Observed observed = engineFrames.between(millis(result.from()), millis(result.to()));
        Map<Measure, SweepStep.Figures> latencies = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            latencies.put(measure, SweepStep.Figures.of(over(answered, measure)));
        }
        // A request counts by the part of its output that came within the span, so that the span's ends cut nothing
        // off.
        double served = sum(sample -> sample.error().isEmpty() ? sample.shareWithin(result.from(), result.to()) : 0);
        int good = (int) measured.stream().filter(this::isGood).count();
        double goodput = served * good / Math.max(1, answered.size());
        boolean overloaded = plan.kind() == LoadKind.RATE && (queueGrew() || result.aborted());
        return new SweepStep(
                load,
                millis(result.from()),
                seconds,
                measured.size(),
                measured.size() - answered.size(),
                good,
                served / seconds,
                tokens(result.from(), result.to()) / seconds,
                goodput / seconds,
                inFlight(result.from(), result.to()),
                Collections.unmodifiableMap(latencies),
                observed.engine(),
                breaches(overloaded),
                overloaded,
                doubts(observed, engineFrames.between(result.origin(), millis(result.to()) + LAST_SCRAPE_MILLIS)));
    }

    private boolean isGood(Sample sample) {
        return sample.error().isEmpty()
                && limits.stream()
                        .noneMatch(limit -> Exact.of(sample.of(measure(limit))).at(limit.percentile()) > limit.first());
    }

    private List<String> breaches(boolean overloaded) {
        List<String> breaches = new ArrayList<>();
        int failed = measured.size() - answered.size();
        if (measured.isEmpty()) {
            breaches.add("no request could begin in the measured span");
        }
        if (failed > MOST_FAILED_SHARE * measured.size()) {
            breaches.add(failed + " of " + Text.count(measured.size(), "request") + " failed ("
                    + Text.line(
                            Text.withoutFullStop(measured.stream()
                                    .flatMap(sample -> sample.error().stream())
                                    .findFirst()
                                    .orElseThrow()
                                    .message()),
                            MOST_ERROR_CHARACTERS)
                    + ")");
        }
        for (Slo.Limit limit : limits) {
            double figure = over(answered, measure(limit)).at(limit.percentile());
            if (figure > limit.first()) {
                breaches.add(limit.kpi().shortLabel() + " " + limit.percentileLabel() + " was "
                        + Unit.SECONDS.format(figure) + ", past " + Unit.SECONDS.format(limit.first()));
            }
        }
        if (overloaded && breaches.isEmpty()) {
            breaches.add("the queue kept growing");
        }
        return List.copyOf(breaches);
    }

    /** A short step can end inside the SLO with a queue that would have broken it a minute later. */
    private boolean queueGrew() {
        int third = answered.size() / 3;
        Exact early = over(answered.subList(0, third), Measure.E2E);
        Exact late = over(answered.subList(answered.size() - third, answered.size()), Measure.E2E);
        double span = (result.to() - result.from()) / 3;
        return third >= LEAST_COMPARED_REQUESTS
                && late.median() - early.median() > QUEUE_GROWTH_SHARE * seconds
                && late.exceeds(early) >= SLOWER_PAIRS_SHARE
                && inFlight(result.to() - span, result.to())
                        > MORE_IN_FLIGHT_FACTOR * inFlight(result.from(), result.from() + span);
    }

    private List<Doubt> doubts(EngineFrames.Observed observed, EngineFrames.Observed wholeStep) {
        List<Doubt> doubts = new ArrayList<>();
        SweepStep.Engine engine = observed.engine();
        double from = (observed.from() - result.origin()) / 1000.0;
        double to = (observed.to() - result.origin()) / 1000.0;
        if (wholeStep.restarted()) {
            doubts.add(new Doubt("restart", "the engine restarted"));
        } else if (wholeStep.stoppedAnswering()) {
            doubts.add(new Doubt("no-answer", "the engine stopped answering, and may have died"));
        }
        result.samples().stream()
                .filter(sample -> sample.failedAs(RequestFailure.Kind.INVALID_REQUEST)
                        || sample.failedAs(RequestFailure.Kind.CONNECTION_REFUSED))
                .flatMap(sample -> sample.error().stream())
                .findFirst()
                .ifPresent(why -> doubts.add(new Doubt(why.kind().name(), Text.withoutFullStop(why.message()))));
        boolean moreTokens = observed.outputTokens()
                > MORE_TOKENS_FACTOR * tokens(from, to)
                        + TOKENS_IN_TRANSIT_SECONDS * tokens(from, to) / (to - from)
                        + CANARY_TOKENS;
        if (to > from
                && !result.aborted()
                && (moreTokens
                        || engine.running() + engine.waiting()
                                > MORE_IN_FLIGHT_FACTOR * inFlight(from, to) + SPARE_REQUESTS)) {
            doubts.add(new Doubt("other-traffic", "the engine had other traffic"));
        }
        double cached = answered.stream().mapToDouble(Sample::cachedTokens).sum()
                / answered.stream().mapToDouble(Sample::promptTokens).sum();
        double engineHits = outOfCache.test(engine) ? Double.NaN : engine.hitRate();
        double hits = Signal.Merge.MAX.of(engineHits, Double.isFinite(cached) ? cached : Double.NaN);
        double template = TEMPLATE_TOKENS
                / answered.stream().mapToDouble(Sample::promptTokens).average().orElse(Double.NaN);
        if (hits
                > plan.workload().shared()
                        + SPARE_HIT_SHARE
                        + (Double.isFinite(template) ? template : USUAL_TEMPLATE_SHARE)) {
            doubts.add(new Doubt(
                    "warm-cache",
                    "the cache was warm: " + Unit.RATIO.format(hits)
                            + " of the prompt tokens hit it, and the workload shares "
                            + Unit.RATIO.format(plan.workload().shared())));
        }
        if (result.clientDelay() > MOST_CLIENT_DELAY_SECONDS
                || measured.stream().anyMatch(sample -> sample.failedAs(RequestFailure.Kind.NOT_SENT))) {
            doubts.add(new Doubt(
                    "client-saturated",
                    "this machine was saturated"
                            + (result.clientDelay() > MOST_CLIENT_DELAY_SECONDS
                                    ? ", and ran " + Unit.SECONDS.format(result.clientDelay()) + " late"
                                    : "")));
        }
        if (answered.stream().filter(Sample::buffered).count() > BUFFERED_SHARE * answered.size()) {
            doubts.add(new Doubt("buffered", "a proxy buffered the streams, so their timings are not the engine's"));
        }
        return List.copyOf(doubts);
    }

    private double tokens(double from, double to) {
        return sum(sample -> sample.tokens() * sample.shareWithin(from, to));
    }

    private double inFlight(double from, double to) {
        return sum(sample -> Math.max(0, Math.min(to, sample.end()) - Math.max(from, sample.due())))
                / Math.max(SHORTEST_SPAN_SECONDS, to - from);
    }

    private double sum(ToDoubleFunction<Sample> figure) {
        return result.samples().stream().mapToDouble(figure).sum();
    }

    private long millis(double offset) {
        return result.origin() + Math.round(offset * 1000);
    }

    private static Exact over(List<Sample> samples, Measure measure) {
        return Exact.of(samples.stream().flatMapToDouble(sample -> sample.of(measure)));
    }

    private static Measure measure(Slo.Limit limit) {
        return Measure.of(limit.kpi()).orElseThrow();
    }
}
