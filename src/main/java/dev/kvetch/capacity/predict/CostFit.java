package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.metric.Exact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.CholeskyDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LeastSquaresBuilder;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LeastSquaresOptimizer;
import org.hipparchus.optim.nonlinear.vector.leastsquares.LevenbergMarquardtOptimizer;
import org.hipparchus.util.Pair;

/**
 * Fits the cost of a step to samples, by weighted least squares. Ordinary traffic cannot tell all six
 * figures apart, so each has a wide prior that spans today's models and cards.
 */
final class CostFit {
    /**
     * The mean time from a request's admission to its first token, which tells prefill from decoding where the samples
     * are too long to.
     *
     * @param at the mean work meanwhile
     * @param stepsWaited the part of a step that the time includes before the prefill begins
     * @param noise how far it may be off, as a logarithm
     */
    record PrefillTime(StepSample at, double seconds, double stepsWaited, double noise) {
        double predicted(StepCost cost) {
            // The prompts that arrived during the same step are prefilled with it.
            double together = at.prefills() / at.predicted(cost) * at.arrivalStep(cost);
            return at.prefillSteps(cost)
                    + together * cost.prefill(at.fresh(), at.cached())
                    + stepsWaited * at.arrivalStep(cost);
        }
    }

    /** As logarithms: the base over the shortest step, three costs over the base, the odds of the overlap, and the attention depth. */
    private static final double[] PRIOR = {
        Math.log(0.85), Math.log(0.04), Math.log(4e-6), Math.log(0.004), 1, Math.log(50_000)
    };

    private static final double[] PRIOR_SPREAD = {1, 1.5, 0.8, 1.5, 1.2, 0.7};

    /** Successive samples share their errors, so any number of them count as no more than this. */
    private static final double INDEPENDENT_SAMPLES = 60;

    private static final double LEAST_NOISE = 0.015;
    private static final double FIRST_NOISE = 0.05;
    private static final double MAD_TO_SIGMA = 1.4826;

    /** Of the Student's t that weighs outliers down, such as the steps of a throttled card. */
    private static final double DEGREES_OF_FREEDOM = 4;

    private static final int ROUNDS = 3;
    private static final int MOST_ITERATIONS = 25;
    private static final double NUDGE = 1e-5;

    /** The 95th percentile of chi-squared with six degrees of freedom. */
    private static final double PLAUSIBLE_EXCESS = 12.6;

    private final List<StepSample> samples;
    private final Optional<PrefillTime> prefillTime;
    private final double shortest;
    private final double batches;
    private final double[] weights;
    private final LeastSquaresOptimizer.Optimum optimum;

    /** @param samples at least one */
    CostFit(List<StepSample> samples, Optional<PrefillTime> prefillTime) {
        this.samples = samples;
        this.prefillTime = prefillTime;
        this.shortest =
                Exact.of(samples.stream().mapToDouble(StepSample::seconds)).at(0.1);
        this.batches = samples.stream().mapToDouble(StepSample::batch).sum();
        this.weights = new double[samples.size()];
        Arrays.setAll(weights, i -> weight(i) / FIRST_NOISE / samples.get(i).seconds());
        LeastSquaresOptimizer.Optimum best = solve(new ArrayRealVector(PRIOR));
        for (int round = 1; round < ROUNDS; round++) {
            weigh(costAt(best.getPoint()));
            best = solve(best.getPoint());
        }
        this.optimum = best;
    }

    StepCost cost() {
        return costAt(optimum.getPoint());
    }

    /** Other costs that fit nearly as well. They come in opposite pairs, and are the same on every call. */
    List<StepCost> draws(int pairs) {
        RealMatrix covariance = optimum.getCovariances(0);
        RealMatrix spread =
                new CholeskyDecomposition(covariance.add(covariance.transpose()).scalarMultiply(0.5), 1e-9, 0).getL();
        SplittableRandom random = new SplittableRandom(1);
        double plausible = optimum.getChiSquare() + PLAUSIBLE_EXCESS;
        List<StepCost> draws = new ArrayList<>();
        for (int i = 0; i < pairs; i++) {
            RealVector away = spread.operate(new ArrayRealVector(DoubleStream.generate(random::nextGaussian)
                    .limit(PRIOR.length)
                    .toArray()));
            for (double sign : new double[] {1, -1}) {
                // The covariance holds only near the optimum, so a draw that the data rule out is pulled in.
                double reach = sign;
                while (Math.pow(
                                residuals(optimum.getPoint().combine(1, reach, away))
                                        .getNorm(),
                                2)
                        > plausible) {
                    reach *= 0.7;
                }
                draws.add(costAt(optimum.getPoint().combine(1, reach, away)));
            }
        }
        return List.copyOf(draws);
    }

    /** Errors count against the time that was predicted, and not the one that was seen, which would favour the short ones. */
    private void weigh(StepCost cost) {
        double[] predicted =
                samples.stream().mapToDouble(sample -> sample.predicted(cost)).toArray();
        IntToDoubleFunction error = i -> samples.get(i).seconds() / predicted[i] - 1;
        double usual = MAD_TO_SIGMA
                * Exact.of(IntStream.range(0, predicted.length)
                                .mapToDouble(error)
                                .map(Math::abs))
                        .median();
        Arrays.setAll(weights, i -> {
            double noise =
                    Math.hypot(Math.max(LEAST_NOISE, usual), samples.get(i).luck(cost));
            double trust =
                    (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + Math.pow(error.applyAsDouble(i) / noise, 2));
            return weight(i) * Math.sqrt(trust) / noise / predicted[i];
        });
    }

    /** A sample counts by its batch, since it holds that many gaps and lies nearer to the loads in question. */
    private double weight(int sample) {
        return Math.sqrt(Math.min(samples.size(), INDEPENDENT_SAMPLES)
                * samples.get(sample).batch()
                / batches);
    }

    private LeastSquaresOptimizer.Optimum solve(RealVector start) {
        return new LevenbergMarquardtOptimizer()
                .withInitialStepBoundFactor(1)
                .withCostRelativeTolerance(1e-4)
                .optimize(new LeastSquaresBuilder()
                        .start(start)
                        .model(this::linearised)
                        .target(new double[samples.size() + PRIOR.length + 1])
                        .checker((iteration, before, now) -> iteration >= MOST_ITERATIONS)
                        .maxIterations(Integer.MAX_VALUE)
                        .maxEvaluations(Integer.MAX_VALUE)
                        .build());
    }

    private Pair<RealVector, RealMatrix> linearised(RealVector point) {
        RealVector here = residuals(point);
        RealMatrix slopes = MatrixUtils.createRealMatrix(here.getDimension(), PRIOR.length);
        for (int i = 0; i < PRIOR.length; i++) {
            RealVector nudged = point.copy();
            nudged.addToEntry(i, NUDGE);
            slopes.setColumnVector(i, residuals(nudged).subtract(here).mapDivide(NUDGE));
        }
        return new Pair<>(here, slopes);
    }

    private RealVector residuals(RealVector point) {
        StepCost cost = costAt(point);
        double[] all = new double[samples.size() + PRIOR.length + 1];
        for (int i = 0; i < samples.size(); i++) {
            all[i] = weights[i]
                    * (samples.get(i).predicted(cost) - samples.get(i).seconds());
        }
        for (int i = 0; i < PRIOR.length; i++) {
            all[samples.size() + i] = (point.getEntry(i) - PRIOR[i]) / PRIOR_SPREAD[i];
        }
        all[all.length - 1] = prefillTime
                .map(seen -> Math.log(seen.predicted(cost) / seen.seconds()) / seen.noise())
                .orElse(0.0);
        return new ArrayRealVector(all, false);
    }

    private StepCost costAt(RealVector point) {
        double base = shortest * Math.exp(point.getEntry(0));
        return new StepCost(
                base,
                base * Math.exp(point.getEntry(1)),
                base * Math.exp(point.getEntry(2)),
                base * Math.exp(point.getEntry(3)),
                1 / (1 + Math.exp(-point.getEntry(4))),
                Math.exp(point.getEntry(5)));
    }
}
