package dev.kvetch.capacity.sweep;

import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Gaps;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.SweepRequest;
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
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Turns one step's requests, and the engine's own metrics, into the step's figures. */
final class StepJudge {

    /** A client that runs later than this adds its own delay to the latencies that it measures. */
    private static final double MOST_CLIENT_DELAY_SECONDS = 0.02;

    /** Keeps a rate finite when a step was aborted as it began. */
    private static final double SHORTEST_SPAN_SECONDS = 0.001;

    /** A restart at the very end of a step shows only in the scrapes that follow it. */
    private static final long LAST_SCRAPE_MILLIS = 2000;

    /** Of a failure's message, which is kept for each request. */
    private static final int MOST_ERROR_CHARACTERS = 300;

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

    /** Of answers. A proxy buffers most of them, whereas a busy client bunches only some. */
    private static final double BUFFERED_SHARE = 0.5;

    private final SweepPlan plan;
    private final LoadStep.Result result;
    private final List<Sample> measured;
    private final List<Sample> answered;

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
        boolean overloaded = plan.kind().isOpen() && (queueGrew() || result.aborted());
        SweepStep step = new SweepStep(
                load,
                millis(result.from()),
                seconds,
                measured.size(),
                measured.size() - answered.size(),
                Double.NaN,
                served / seconds,
                tokens(result.from(), result.to()) / seconds,
                Double.NaN,
                inFlight(result.from(), result.to()),
                Collections.unmodifiableMap(latencies),
                observed.engine(),
                List.of(),
                overloaded,
                doubts(observed, engineFrames.between(result.origin(), millis(lastEnd()) + LAST_SCRAPE_MILLIS)),
                measured.stream().map(this::kept).toList());
        return SloCheck.judged(step, plan.terms().slo());
    }

    private SweepRequest kept(Sample sample) {
        ToDoubleFunction<Measure> its =
                measure -> micros(sample.of(measure).findFirst().orElse(Double.NaN));

        return new SweepRequest(
                micros(sample.due() - result.from()),
                sample.asked(),
                its.applyAsDouble(Measure.TTFT),
                its.applyAsDouble(Measure.TPOT),
                its.applyAsDouble(Measure.E2E),
                Gaps.of(sample.of(Measure.ITL)),
                counted(sample.promptTokens()),
                counted(sample.cachedTokens()),
                sample.tokens(),
                sample.finishReason(),
                sample.error()
                        .map(why -> Text.line(why.message(), MOST_ERROR_CHARACTERS))
                        .orElse(""));
    }

    /** A count that the server left out reads as 0. */
    private static double counted(int tokens) {
        return tokens > 0 ? tokens : Double.NaN;
    }

    private static double micros(double seconds) {
        return Math.rint(seconds * 1e6) / 1e6;
    }

    /** A short step can end inside the SLO with a queue that would have broken it a minute later. */
    private boolean queueGrew() {
        int third = answered.size() / 3;
        // A trace's lengths drift and its bursts slow every answer, so there only a later first token shows a queue.
        Measure felt = plan.kind() == LoadKind.SPEED ? Measure.TTFT : Measure.E2E;
        Exact early = over(answered.subList(0, third), felt);
        Exact late = over(answered.subList(answered.size() - third, answered.size()), felt);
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
            doubts.add(new Doubt(Doubt.RESTART, "the engine restarted"));
        } else if (wholeStep.stoppedAnswering()) {
            doubts.add(new Doubt(Doubt.NO_ANSWER, "the engine stopped answering, and may have died"));
        }
        firstFailure(RequestFailure.Kind.CONNECTION_REFUSED)
                .filter(why -> doubts.isEmpty())
                .ifPresent(why ->
                        doubts.add(new Doubt(Doubt.REFUSED, "the server refused connections, and may have died")));
        firstFailure(RequestFailure.Kind.INVALID_REQUEST)
                .ifPresent(why -> doubts.add(new Doubt("invalid-request", why)));
        doubts.addAll(RequestDoubts.ofLengths(answered));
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
        RequestDoubts.ofCache(answered, outOfCache.test(engine) ? Double.NaN : engine.hitRate())
                .ifPresent(doubts::add);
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

    private Optional<String> firstFailure(RequestFailure.Kind kind) {
        return result.samples().stream()
                .filter(sample -> sample.failedAs(kind))
                .flatMap(sample -> sample.error().stream())
                .findFirst()
                .map(why -> Text.withoutFullStop(why.message()));
    }

    private double lastEnd() {
        return result.samples().stream().mapToDouble(Sample::end).reduce(result.to(), Math::max);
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
}
