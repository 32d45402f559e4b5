package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Bottleneck;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.NormalDistribution;

/** The limits and latencies of one replica under one mix of requests, each with a 90% interval. */
final class Forecast {
    /** As logarithms: how far the form of the cost may be off where it was measured, and for each factor e beyond. */
    private static final double DECODE_ERROR = 0.025;

    private static final double DECODE_ERROR_BEYOND = 0.035;
    private static final double PREFILL_ERROR = 0.05;
    private static final double PREFILL_ERROR_BEYOND = 0.06;

    /** TTFT also depends on the luck of the arrivals and on the API server, which the cost knows nothing of. */
    private static final double TTFT_ERROR = 0.12;

    private static final double LOW = 0.05;
    private static final double HIGH = 0.95;
    private static final double SIGMAS = 1.645;

    /** Of the time in an overload. Past it, a larger batch would add little. */
    private static final double MOSTLY_PREFILL_SHARE = 0.7;

    /** Near the knee, a shorter run would answer with the luck of its arrivals. A draw needs only its difference from the best guess. */
    private static final double LONG_RUN = 20;

    private static final double SHORT_RUN = 0.4;

    /** The latencies at one rate, and the mean batch of one rank. */
    record Load(Prediction.Latency ttft, Prediction.Latency itl, double batch) {}

    private final ReplicaModel model;
    private final RequestMix mix;
    private final Runs runs;

    Forecast(ReplicaModel model, RequestMix mix) {
        this(model, mix, new Arrivals(mix));
    }

    Forecast(ReplicaModel model, RequestMix mix, Arrivals arrivals) {
        this.model = model;
        this.mix = mix;
        this.runs = new Runs(model, mix, arrivals);
    }

    /** Missing when a request of the mean length does not fit into the KV cache. */
    Limits limits(Slo slo) {
        return bestGuess(slo).limits().get();
    }

    PoolFit.BestGuess bestGuess(Slo slo) {
        if (mix.promptTokens() + mix.output().mean() > model.kvTokens() / model.ranks()) {
            Reading.Missing why = new Reading.Missing(
                    Reading.Reason.NO_REQUESTS,
                    "a request of this length does not fit into the KV cache of "
                            + Unit.TOKENS.format(model.kvTokens() / model.ranks()));
            return PoolFit.BestGuess.of(new PoolFit.Result(Optional.of(model), Limits.missing(why)));
        }
        Outcome full = runs.saturated(model.cost());
        Runs.Inside inside = runs.inside(model.cost(), slo, full.rate() * model.ranks());
        return new PoolFit.BestGuess(Optional.of(model), inside.rate(), () -> withIntervals(slo, full, inside));
    }

    private Limits withIntervals(Slo slo, Outcome full, Runs.Inside inside) {
        double most = full.rate() * model.ranks();
        Runs least = model.cap().known() ? runs : runs.atLeastCap();
        StepCost fast = draw(full.batch(), LOW);
        StepCost slow = draw(
                model.cap().known()
                        ? full.batch()
                        : Math.min(full.batch(), (double) model.cap().requests() / model.ranks()),
                HIGH);
        double low = least.maxRate(slow);
        double high = runs.maxRate(fast);
        return new Limits(
                Estimate.of(most, low, high),
                Estimate.of(
                        inside.rate(),
                        least.inside(slow, slo, low).rate(),
                        runs.inside(fast, slo, high).rate()),
                limit(full),
                inside.breaksFirst());
    }

    Load at(double rate) {
        Outcome best = runs.at(model.cost(), rate, LONG_RUN);
        Outcome brief = runs.at(model.cost(), rate, SHORT_RUN);
        List<Outcome> others = draws(best.batch()).stream()
                .map(cost -> runs.at(cost, rate, SHORT_RUN))
                .toList();
        BiFunction<ToDoubleFunction<Outcome>, Double, Estimate> estimate = (figure, error) -> {
            Exact ratios = Exact.of(others.stream()
                    .mapToDouble(other -> Math.log(figure.applyAsDouble(other) / figure.applyAsDouble(brief))));
            double value = figure.applyAsDouble(best);
            return Double.isNaN(value)
                    ? Estimate.missing(
                            new Reading.Missing(Reading.Reason.NO_REQUESTS, "an answer of one token has no gap"))
                    : Estimate.of(
                            value,
                            value / Math.exp(Math.hypot(Math.min(0, ratios.at(LOW)), SIGMAS * error)),
                            value * Math.exp(Math.hypot(Math.max(0, ratios.at(HIGH)), SIGMAS * error)));
        };
        return new Load(
                new Prediction.Latency(
                        estimate.apply(run -> run.ttft.mean(), TTFT_ERROR),
                        estimate.apply(run -> run.ttft.at(0.95), TTFT_ERROR)),
                new Prediction.Latency(
                        estimate.apply(run -> run.itl.mean(), DECODE_ERROR),
                        estimate.apply(run -> run.itl.at(0.95), TTFT_ERROR)),
                best.batch());
    }

    /** How far the lengths are from those that were seen, as a logarithm. Where none were seen, they may be well off. */
    double lengthsBeyond() {
        double prompts =
                Math.abs(Math.log(mix.fresh().mean() / model.mix().fresh().mean()));
        double contexts = Math.abs(Math.log(context(mix) / context(model.mix())));
        return model.mix().hasLengths() ? Math.max(prompts, contexts) : 1;
    }

    /** The draws of the fit, each with an error of the cost's form that grows with the distance from what was seen. */
    private List<StepCost> draws(double batch) {
        double beyond = Math.max(0, Math.log(batch / model.seenBatch())) + lengthsBeyond();
        double decode = DECODE_ERROR + DECODE_ERROR_BEYOND * beyond;
        double prefill = PREFILL_ERROR + PREFILL_ERROR_BEYOND * lengthsBeyond();
        int count = model.draws().size();
        NormalDistribution normal = new NormalDistribution();
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    double sigmas = normal.inverseCumulativeProbability((i + 0.5) / count);
                    return model.draws().get(i).scaled(Math.exp(decode * sigmas), Math.exp(prefill * sigmas));
                })
                .toList();
    }

    /** The draws are ranked by their mean step with this batch, which needs no run. */
    private StepCost draw(double batch, double quantile) {
        return draws(batch).stream()
                .sorted(Comparator.comparingDouble(cost -> meanStep(cost, batch)))
                .toList()
                .get((int) (quantile * model.draws().size()));
    }

    private double meanStep(StepCost cost, double batch) {
        double steps = mix.output().mean() / mix.tokensPerStep();
        return new StepSample(
                        batch,
                        batch * context(mix),
                        batch / steps,
                        mix.fresh().mean(),
                        mix.fresh().variation(),
                        mix.cachedTokens(),
                        Double.POSITIVE_INFINITY,
                        0)
                .predicted(cost);
    }

    private static double context(RequestMix requests) {
        return requests.promptTokens() + requests.output().meanProgress();
    }

    private Bottleneck.Kind limit(Outcome full) {
        if (full.prefillSeconds > MOSTLY_PREFILL_SHARE * full.seconds) {
            return Bottleneck.Kind.PREFILL;
        }
        if (full.outOfCacheSeconds > full.cappedSeconds) {
            return Bottleneck.Kind.KV_CACHE;
        }
        return model.cap().known() ? Bottleneck.Kind.BATCH_LIMIT : Bottleneck.Kind.UNKNOWN;
    }
}
