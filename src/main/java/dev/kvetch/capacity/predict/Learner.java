package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.capacity.LengthSpread;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.distribution.continuous.LogNormalDistribution;

/** Makes a pool's model from what its replicas have done. */
final class Learner {
    private static final int LEAST_REQUESTS = 40;
    private static final Reading.Missing TOO_LITTLE = new Reading.Missing(
            Reading.Reason.WARMING_UP,
            "it takes at least " + LEAST_REQUESTS
                    + " requests, served with no fault and room in the KV cache, to learn the cost of a step");
    private static final Reading.Missing NO_LENGTHS = new Reading.Missing(
            Reading.Reason.NOT_EXPOSED,
            "the engine counts tokens and no requests, so a what-if has to give the lengths and the rate");

    private static final int LEAST_SAMPLES = 4;
    private static final int SHAPE_POINTS = 50;
    private static final int PAIRS_OF_DRAWS = 15;

    /** The spread of the logarithms of the lengths, where an engine gives only their mean. Chat traffic has about this. */
    private static final double USUAL_LOG_SPREAD = 0.7;

    private static final double USUAL_OUTPUT_TOKENS = 200;
    private static final double MOST_CACHED_SHARE = 0.99;

    /** So many prefixes are as good as one for each request. */
    private static final double PRIVATE_PREFIXES = 4096;

    /** A new request waits for the rest of the step under way. */
    private static final double STEPS_WAITED = 0.5;

    /** As logarithms. TTFT also holds time outside the engine. */
    private static final double PREFILL_NOISE = 0.05;

    private static final double TTFT_NOISE = 0.25;

    private final List<WorkSample> samples;
    private final WorkTotals totals;
    private final Setup setup;
    private final double burstiness;

    /**
     * @param cap as the engine reports or shows it
     * @param statedCap for one rank, from the site or the engine's arguments
     * @param obstacle why no amount of traffic would give a model
     */
    record Setup(BatchCap cap, OptionalInt statedCap, double kvTokens, Optional<Reading.Missing> obstacle) {}

    /** It takes the samples and the totals over, and may be asked on any thread. */
    Learner(List<WorkSample> samples, WorkTotals totals, Setup setup, double burstiness) {
        this.samples = samples;
        this.totals = totals;
        this.setup = setup;
        this.burstiness = burstiness;
    }

    PoolFit.BestGuess fit(Slo slo) {
        ReplicaModel model = setup.obstacle().isPresent() ? null : model().orElse(null);
        if (model == null || !model.mix().hasLengths()) {
            Reading.Missing why = model == null ? setup.obstacle().orElse(TOO_LITTLE) : NO_LENGTHS;
            return PoolFit.BestGuess.of(new PoolFit.Result(Optional.ofNullable(model), Limits.missing(why)));
        }
        Arrivals arrivals = new Arrivals(model.mix());
        return new Forecast(model.withFrontEnd(frontEnd(model, arrivals)), model.mix(), arrivals).bestGuess(slo);
    }

    /** Empty while there are too few requests or steps. */
    private Optional<ReplicaModel> model() {
        boolean counted = samples.stream().anyMatch(sample -> !Double.isNaN(sample.requests()));
        if (samples.size() < LEAST_SAMPLES || (counted && totals.requests < LEAST_REQUESTS)) {
            return Optional.empty();
        }
        int ranks = (int) Math.max(
                1,
                Math.round(Exact.of(samples.stream().mapToDouble(WorkSample::sideBySide))
                        .at(0.75)));
        RequestMix mix = mix(ranks);

        RequestMix usual = mix.hasLengths()
                ? mix
                : mix.with(WorkSample.USUAL_PROMPT_TOKENS, mix.cachedShare(), USUAL_OUTPUT_TOKENS);
        List<StepSample> steps =
                samples.stream().map(sample -> sample.in(usual, ranks)).toList();
        CostFit fit = new CostFit(steps, prefillTime(steps, usual));
        ReplicaModel model = new ReplicaModel(
                fit.cost(),
                fit.draws(PAIRS_OF_DRAWS),
                mix,
                setup.cap(),
                setup.kvTokens(),
                ranks,
                0,
                Exact.of(steps.stream().mapToDouble(StepSample::batch)).at(0.9),
                totals.seconds);
        // What the engine shows outranks what was said of it.
        int stated = setup.statedCap().orElse(0);
        if (!setup.cap().known() && stated > 0 && stated * ranks >= setup.cap().requests()) {
            model = model.withStatedCap(stated);
        }
        return Optional.of(model);
    }

    private RequestMix mix(int ranks) {
        double hitRate = totals.hitRate.get() > 0 ? Math.min(MOST_CACHED_SHARE, totals.hitRate.get()) : 0;
        double prompt = totals.promptLength.get();
        double output = totals.outputs.count() > 0 ? totals.outputs.mean() : totals.outputLength.get();
        RequestMix mix = new RequestMix(
                new LengthSpread(prompt * (1 - hitRate), shape(totals.prompts, prompt * hitRate, hitRate)),
                hitRate,
                new LengthSpread(output, shape(totals.outputs, 0, 0)),
                PRIVATE_PREFIXES,
                burstiness,
                totals.tokensPerStep.get() > 1 ? totals.tokensPerStep.get() : 1);
        return withPrefixes(mix, totals.running.get() / ranks);
    }

    /** The fewer different prefixes there are, the less KV cache a running request takes beyond its own tokens. */
    private RequestMix withPrefixes(RequestMix mix, double running) {
        double shared =
                totals.kvTokensInUse.get() - mix.fresh().mean() - mix.output().meanProgress();
        double prefixes = 1;
        while (prefixes < PRIVATE_PREFIXES && !(mix.withPrefixes(prefixes).prefixTokens(running) / running >= shared)) {
            prefixes *= 1.1;
        }
        return mix.withPrefixes(prefixes);
    }

    /** @param cached the tokens that are taken off each length, which are this share of the mean */
    private static List<Double> shape(Distribution lengths, double cached, double share) {
        DoubleUnaryOperator lengthAt;
        if (lengths.bucketed().count() > 0) {
            Quantiles quantiles = new Quantiles(lengths, Quantiles.Method.FITTED);
            // A prompt that is shorter than the mean of the cached tokens still has some of its own.
            lengthAt = quantile -> {
                double length = quantiles.at(quantile).value();
                return Math.max(1, Math.max(length - cached, length * (1 - share) / 4));
            };
        } else {
            lengthAt = new LogNormalDistribution(0, USUAL_LOG_SPREAD)::inverseCumulativeProbability;
        }
        double[] points = IntStream.range(0, SHAPE_POINTS)
                .mapToDouble(i -> lengthAt.applyAsDouble((i + 0.5) / SHAPE_POINTS))
                .toArray();
        double mean = Arrays.stream(points).average().orElseThrow();
        return Arrays.stream(points).mapToObj(length -> length / mean).toList();
    }

    private Optional<CostFit.PrefillTime> prefillTime(List<StepSample> steps, RequestMix mix) {
        double weight = steps.stream().mapToDouble(StepSample::batch).sum();
        ToDoubleFunction<ToDoubleFunction<StepSample>> mean = figure -> steps.stream()
                        .mapToDouble(step -> step.batch() * figure.applyAsDouble(step))
                        .sum()
                / weight;
        StepSample at = new StepSample(
                mean.applyAsDouble(StepSample::batch),
                mean.applyAsDouble(StepSample::context),
                mean.applyAsDouble(StepSample::prefills),
                mix.fresh().mean(),
                mix.fresh().variation(),
                mix.cachedTokens(),
                Double.POSITIVE_INFINITY,
                0);
        return Stream.of(
                        new CostFit.PrefillTime(at, totals.calmPrefill.get(), 0, PREFILL_NOISE),
                        new CostFit.PrefillTime(at, totals.prefillPerToken.get() * at.fresh(), 0, PREFILL_NOISE),
                        new CostFit.PrefillTime(at, totals.calmTtft.get(), STEPS_WAITED, TTFT_NOISE))
                .filter(time -> time.seconds() > 0)
                .findFirst();
    }

    /** What the batch leaves unexplained of the TTFT that was seen while nothing waited. */
    private double frontEnd(ReplicaModel model, Arrivals arrivals) {
        if (!(totals.calmRate.get() > 0 && totals.calmTtft.get() > 0)) {
            return 0;
        }
        Runs unlimited = new Runs(
                model.withCap(new BatchCap(setup.cap().requests(), BatchCap.Source.UNKNOWN)), model.mix(), arrivals);
        return Math.max(
                0,
                totals.calmTtft.get()
                        - unlimited
                                .at(model.cost(), totals.calmRate.get(), 1)
                                .ttft
                                .mean());
    }
}
