package dev.kvetch.model.metric;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Percentile estimates against the truth, on vLLM's buckets and samples of known shapes. Its {@code main} prints the
 * table that docs/kpis.md holds.
 */
public final class PercentileAccuracy {
    private static final String TTFT =
            ".001 .005 .01 .02 .04 .06 .08 .1 .25 .5 .75 1 2.5 5 7.5 10 20 40 80 160 640 2560";
    private static final String ITL = ".01 .025 .05 .075 .1 .15 .2 .3 .4 .5 .75 1 2.5 5 7.5 10 20 40 80";
    private static final String REQUEST = ".3 .5 .8 1 1.5 2 2.5 5 10 15 20 30 40 50 60 120 240 480 960 1920 7680";
    private static final int TRIALS = 200;

    /** Each trial draws its own typical value between {@code least} and {@code most}, and {@code shape} multiplies it. */
    record Case(String name, String bounds, double least, double most, int samples, ToDoubleFunction<Random> shape) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** Relative errors. */
    record Result(List<Double> fitted, List<Double> linear, int outsideBounds) {}

    static final List<Case> CASES = List.of(
            new Case("TTFT, log-normal", TTFT, 0.03, 3, 300, random -> logNormal(random, 0.5)),
            new Case("TTFT, heavy tail", TTFT, 0.03, 1, 300, random -> Math.pow(1 - random.nextDouble(), -1 / 2.5)),
            new Case(
                    "TTFT, two peaks (cache hit or miss)",
                    TTFT,
                    0.03,
                    0.3,
                    300,
                    random -> logNormal(random, 0.25) * (random.nextDouble() < 0.3 ? 8 : 1)),
            new Case("TTFT, a growing queue (uniform)", TTFT, 1, 30, 300, random -> 0.5 + random.nextDouble()),
            new Case("TTFT, 20 requests", TTFT, 0.03, 3, 20, random -> logNormal(random, 0.5)),
            new Case("ITL, narrow", ITL, 0.006, 0.08, 5000, random -> logNormal(random, 0.1)),
            new Case(
                    "ITL, with prefill pauses",
                    ITL,
                    0.012,
                    0.06,
                    5000,
                    random -> logNormal(random, 0.1) * (random.nextDouble() < 0.03 ? 2 + 4 * random.nextDouble() : 1)),
            new Case(
                    "Queue time, idle (exponential)",
                    REQUEST,
                    0.000_01,
                    0.02,
                    300,
                    random -> -Math.log(1 - random.nextDouble())),
            new Case("Prefill time, log-normal", REQUEST, 0.02, 0.5, 300, random -> logNormal(random, 0.4)),
            new Case("E2E, log-normal", REQUEST, 1, 60, 300, random -> logNormal(random, 0.6)));

    private PercentileAccuracy() {}

    public static void main(String[] args) {
        System.out.println("| Shape | Linear | Fitted | Ratio | Outside the bounds |\n|---|---|---|---|---|");
        List<Result> results = CASES.stream().map(PercentileAccuracy::measure).toList();
        for (int i = 0; i <= CASES.size(); i++) {
            Result result = i < CASES.size() ? results.get(i) : pooled(results);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f%% | %.1f%% | %.2f | %d of %d |%n",
                    i < CASES.size() ? CASES.get(i).name() : "All",
                    100 * median(result.linear()),
                    100 * median(result.fitted()),
                    median(result.fitted()) / median(result.linear()),
                    result.outsideBounds(),
                    result.fitted().size());
        }
    }

    static Result measure(Case shape) {
        Random random = new Random(shape.name().hashCode());
        double[] bounds = Arrays.stream(shape.bounds().split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        List<Double> fitted = new ArrayList<>();
        List<Double> linear = new ArrayList<>();
        int outside = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double typical = shape.least() * Math.pow(shape.most() / shape.least(), random.nextDouble());
            double[] samples = DoubleStream.generate(
                            () -> typical * shape.shape().applyAsDouble(random))
                    .limit(shape.samples())
                    .sorted()
                    .toArray();
            Distribution observed = histogram(bounds, samples);
            for (double quantile : new double[] {0.5, 0.95, 0.99}) {
                double truth = samples[(int) Math.ceil(quantile * samples.length - 1e-9) - 1];
                Percentile estimate = new Quantiles(observed, Quantiles.Method.FITTED).at(quantile);
                outside += truth >= estimate.low() && truth <= estimate.high() ? 0 : 1;
                fitted.add(Math.abs(estimate.value() / truth - 1));
                linear.add(Math.abs(new Quantiles(observed, Quantiles.Method.LINEAR)
                                        .at(quantile)
                                        .value()
                                / truth
                        - 1));
            }
        }
        return new Result(fitted, linear, outside);
    }

    static Result pooled(List<Result> results) {
        return new Result(
                results.stream().flatMap(result -> result.fitted().stream()).toList(),
                results.stream().flatMap(result -> result.linear().stream()).toList(),
                results.stream().mapToInt(Result::outsideBounds).sum());
    }

    static Distribution histogram(double[] bounds, double... samples) {
        double[] counts = new double[bounds.length + 1];
        for (double sample : samples) {
            counts[(int) Arrays.stream(bounds).filter(bound -> bound < sample).count()]++;
        }
        return Distribution.of(
                new Histogram(bounds, counts, Arrays.stream(samples).sum()));
    }

    static double median(List<Double> values) {
        return Exact.of(values.stream().mapToDouble(Double::doubleValue)).median();
    }

    private static double logNormal(Random random, double spread) {
        return Math.exp(spread * random.nextGaussian());
    }
}
