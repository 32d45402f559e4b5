package dev.kvetch.capacity.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.kvetch.Fixtures;
import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.metric.Exact;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CostFitTest {
    private static final StepCost TRUE = new StepCost(0.02, 0.001, 1.5e-7, 9e-5, 0.8, 50_000);

    private static List<StepSample> samples(double slowShare) {
        Random random = new Random(1);
        return IntStream.range(0, 120)
                .mapToObj(i -> {
                    double batch = 1 + 15 * random.nextDouble();
                    double prompt = 200 + 1600 * random.nextDouble();
                    double context = batch * (500 + 2000 * random.nextDouble());
                    double prefills = 0.1 * random.nextDouble();
                    double seconds = new StepSample(batch, context, prefills, prompt, 0, 0, 50, 0).predicted(TRUE);
                    double factor = (random.nextDouble() < slowShare ? 2.5 : 1) * (1 + 0.02 * random.nextGaussian());
                    return new StepSample(batch, context, prefills, prompt, 0, 0, 50, seconds * factor);
                })
                .toList();
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.15})
    void itPredictsFourTimesTheBatchAlsoWhenSomeStepsWereThrottled(double slowShare) {
        StepCost fitted = new CostFit(samples(slowShare), Optional.empty()).cost();
        StepSample beyond = new StepSample(64, 64 * 2000, 0.2, 3000, 0.5, 0, 50, 0);
        assertThat(beyond.predicted(fitted)).isCloseTo(beyond.predicted(TRUE), withinPercentage(6));
    }

    @Test
    void itsDrawsAgreeWhereItHasDataAndSpreadBeyond() {
        List<StepCost> draws = new CostFit(samples(0), Optional.empty()).draws(15);
        DoubleUnaryOperator spread = batch -> {
            Exact steps = Exact.of(draws.stream().mapToDouble(cost -> cost.decode(batch, 1500 * batch)));
            return steps.deviation() / steps.mean();
        };
        assertThat(spread.applyAsDouble(8)).isBetween(0.0001, 0.02);
        assertThat(spread.applyAsDouble(200)).isGreaterThan(3 * spread.applyAsDouble(8));
    }

    @Test
    void onRealGpusItPredictsTheNextTwoConcurrenciesBetterThanAStraightLine(@TempDir Path folder) throws Exception {
        RealGpuAccuracy.Errors errors = RealGpuAccuracy.of(Fixtures.unpacked(
                Fixtures.shared("samples/capacity/silicon_sample.csv.xz"), folder.resolve("results.csv")));
        assertThat(errors.points()).isGreaterThan(500);
        assertThat(errors.model()).isLessThan(0.1).isLessThan(errors.line());
    }
}
