package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.capacity.Prediction.Caveat;
import dev.kvetch.model.capacity.Question;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.metric.Reading;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers a what-if about a pool. */
public final class Planner {
    /** As logarithms. Ordinary traffic swings by less. */
    private static final double OTHER_LENGTHS = 0.25;

    private static final double LARGER_BATCH_FACTOR = 1.1;
    /** Of the highest rate. Past it, a latency would only say for how long the model was run. */
    private static final double MOST_OVERLOAD_FACTOR = 10;

    private static final double BURSTY = 2;
    private static final double UNEVEN_FACTOR = 1.4;

    /** Of a prompt. Its last tokens are always computed. */
    private static final double MOST_CACHED_SHARE = 0.99;

    private static final double FEW_PREFIXES = 50;

    /** Of a prompt that is made shorter. Some of it is still the user's own. */
    private static final double MOST_KEPT_SHARE = 0.85;

    /** Of the highest rate. They lie closer together near it, where the curve bends. */
    private static final List<Double> CURVE = List.of(0.05, 0.2, 0.35, 0.5, 0.6, 0.7, 0.77, 0.83, 0.88, 0.92, 0.96);

    private final Pool pool;
    private final Question question;
    private final int replicas;
    private final double rate;
    private final double promptTokens;
    private final double outputTokens;
    private final Optional<ReplicaModel> model;

    public Planner(Pool pool, Question question) {
        this.pool = pool;
        this.question = question;
        this.replicas = question.replicas().orElse(Math.max(1, pool.replicas()));
        this.rate = question.rate().orElse(pool.rate());
        this.model = pool.learnt()
                .map(learnt -> question.maxBatch().isPresent()
                        ? learnt.withStatedCap(question.maxBatch().getAsInt())
                        : learnt);
        this.promptTokens = question.promptTokens().orElse(seen(RequestMix::promptTokens));
        this.outputTokens =
                question.outputTokens().orElse(seen(mix -> mix.output().mean()));
    }

    /** @param withCurve whether to work out the latencies at other rates too, which takes several times as long */
    public Prediction predict(boolean withCurve) {
        if (model.isEmpty() || Double.isNaN(promptTokens + outputTokens)) {
            return unanswered(pool.limits());
        }
        Forecast forecast = new Forecast(model.get(), model.get().mix().with(promptTokens, hitRate(), outputTokens));
        Limits each = forecast.limits(pool.slo());
        if (!each.maxRate().known()) {
            return unanswered(each);
        }
        Forecast.Load load = load(forecast, each);
        List<Prediction.Point> curve = CURVE.stream()
                .filter(share -> withCurve)
                .map(share -> {
                    Forecast.Load there = forecast.at(share * each.maxRate().value());
                    return new Prediction.Point(share * each.maxRate().value() * replicas, there.ttft(), there.itl());
                })
                .toList();
        return prediction(load, each, caveats(model.get(), forecast, load, each), curve);
    }

    private Prediction unanswered(Limits why) {
        Prediction.Latency none = new Prediction.Latency(why.maxRate(), why.maxRate());
        return prediction(new Forecast.Load(none, none, Double.NaN), why, Set.of(), List.of());
    }

    private Forecast.Load load(Forecast forecast, Limits each) {
        if (rate > 0 && rate / replicas <= MOST_OVERLOAD_FACTOR * each.maxRate().value()) {
            return forecast.at(rate / replicas);
        }
        Estimate none = Estimate.missing(new Reading.Missing(
                Reading.Reason.NO_REQUESTS,
                rate > 0 ? "hardly a request would be served at this rate" : "no rate was seen, so give one"));
        return new Forecast.Load(new Prediction.Latency(none, none), new Prediction.Latency(none, none), Double.NaN);
    }

    private Prediction prediction(Forecast.Load load, Limits each, Set<Caveat> caveats, List<Prediction.Point> curve) {
        return new Prediction(
                pool,
                rate,
                replicas,
                promptTokens,
                outputTokens,
                hitRate(),
                model.map(ReplicaModel::cap),
                load.ttft(),
                load.itl(),
                each.times(replicas),
                each.replicasFor(rate),
                each.replicasToBeSure(rate),
                load.batch() * model.map(ReplicaModel::ranks).orElse(1),
                caveats,
                curve);
    }

    private double seen(ToDoubleFunction<RequestMix> figure) {
        return model.map(learnt -> figure.applyAsDouble(learnt.mix())).orElse(Double.NaN);
    }

    /**
     * Longer prompts keep their cached tokens, and so do shorter ones where those are a few system prompts. Where each
     * request has its own, as in a long conversation, shorter prompts keep their cached share.
     */
    private double hitRate() {
        double share = seen(RequestMix::cachedShare);
        double longer = promptTokens / seen(RequestMix::promptTokens);
        boolean keepsTokens = longer > 1 || (longer < 1 && seen(RequestMix::prefixes) < FEW_PREFIXES);
        double kept = Math.min(share / longer, Math.max(share, MOST_KEPT_SHARE));
        return Math.min(MOST_CACHED_SHARE, question.hitRate().orElse(keepsTokens ? kept : share));
    }

    private Set<Caveat> caveats(ReplicaModel learnt, Forecast forecast, Forecast.Load load, Limits each) {
        double busiest = pool.members().values().stream()
                .mapToDouble(Double::doubleValue)
                .max()
                .orElse(0);
        double mean = pool.members().values().stream()
                .mapToDouble(Double::doubleValue)
                .average()
                .orElse(0);
        double fits = each.sloRate().value() * replicas;
        boolean otherLengths = forecast.lengthsBeyond() > OTHER_LENGTHS;
        Map<Caveat, Boolean> found = Map.of(
                Caveat.OVERLOADED,
                rate / replicas > each.maxRate().value(),
                Caveat.FAULTY,
                !pool.faulty().isEmpty(),
                Caveat.PEAK_TOO_HIGH,
                question.rate().isEmpty() && rate <= fits && pool.peak() > fits,
                Caveat.CAP_UNKNOWN,
                !learnt.cap().known(),
                Caveat.KV_UNKNOWN,
                Double.isNaN(learnt.kvTokens()),
                Caveat.LARGER_BATCH,
                load.batch() > LARGER_BATCH_FACTOR * learnt.seenBatch(),
                Caveat.OTHER_LENGTHS,
                otherLengths,
                Caveat.ADDED_TOKENS_MISS,
                otherLengths
                        && question.hitRate().isEmpty()
                        && hitRate() < learnt.mix().cachedShare(),
                Caveat.BURSTY,
                learnt.mix().burstiness() > BURSTY,
                Caveat.UNEVEN,
                busiest > UNEVEN_FACTOR * mean);
        return Stream.of(Caveat.values())
                .filter(caveat -> found.getOrDefault(caveat, false))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Caveat.class)));
    }
}
