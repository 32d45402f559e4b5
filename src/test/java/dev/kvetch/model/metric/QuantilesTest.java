package dev.kvetch.model.metric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuantilesTest {
    private static final double[] QUEUE = {0.3, 0.5, 60};

    @Test
    void theTruthLiesWithinTheBoundsAndTheErrorIsAtMostHalfOfInterpolations() {
        List<PercentileAccuracy.Result> results = PercentileAccuracy.CASES.stream()
                .map(PercentileAccuracy::measure)
                .toList();
        PercentileAccuracy.Result all = PercentileAccuracy.pooled(results);
        assertThat(all.outsideBounds()).isZero();
        assertThat(PercentileAccuracy.median(all.fitted()))
                .isLessThanOrEqualTo(PercentileAccuracy.median(all.linear()) / 2);
        assertThat(results.stream()
                        .map(result -> PercentileAccuracy.median(result.fitted())
                                / PercentileAccuracy.median(result.linear())))
                .as("no shape is left behind")
                .allMatch(ratio -> ratio < 0.6);
    }

    @Test
    void anIdleQueueGetsNoInventedTail() {
        Distribution idle = PercentileAccuracy.histogram(
                QUEUE, DoubleStream.generate(() -> 0.000_02).limit(100).toArray());
        assertThat(new Quantiles(idle, Quantiles.Method.LINEAR).at(0.99).value())
                .isCloseTo(0.297, within(1e-6));
        assertThat(new Quantiles(idle, Quantiles.Method.FITTED).at(0.99)).satisfies(p99 -> {
            assertThat(p99.value()).isLessThan(0.000_1);
            assertThat(p99.high()).isEqualTo(0.3);
        });
    }

    @Test
    void pastTheTopBucketItSaysOnlyThat() {
        assertThat(new Quantiles(PercentileAccuracy.histogram(QUEUE, 1, 90, 200), Quantiles.Method.FITTED)
                        .at(0.99)
                        .format(Unit.SECONDS))
                .isEqualTo("> 60 s");
    }

    @Test
    void differentBucketsAreMergedWithTrueBounds() {
        Distribution mixed = PercentileAccuracy.histogram(new double[] {1, 2}, 0.5, 1.5, 1.6)
                .plus(PercentileAccuracy.histogram(new double[] {0.1, 3}, 0.05, 2.5));
        Percentile median = new Quantiles(mixed, Quantiles.Method.FITTED).at(0.5);
        assertThat(List.of(median.low(), median.high())).containsExactly(0.1, 2.0);
        assertThat(median.value()).isBetween(1.0, 2.0);
    }

    @Test
    void linearAgreesWithPrometheus(@TempDir Path folder) throws Exception {
        String promtool = System.getProperty("kvetch.promtool", "");
        assumeTrue(!promtool.isEmpty(), "needs -Dkvetch.promtool=PROGRAM");
        double[] bounds = {0.001, 0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5};
        Random random = new Random(3);
        StringBuilder tests = new StringBuilder("tests:\n");
        for (int trial = 0; trial < 60; trial++) {
            double typical = 0.000_5 * Math.pow(10_000, random.nextDouble());
            Distribution observed = PercentileAccuracy.histogram(
                    bounds,
                    DoubleStream.generate(() -> typical * Math.exp(random.nextGaussian()))
                            .limit(1 + random.nextInt(400))
                            .toArray());
            Histogram part = observed.parts().get(0);
            tests.append("- interval: 1s\n  input_series:\n");
            long cumulative = 0;
            for (int bucket = 0; bucket < part.buckets(); bucket++) {
                cumulative += (long) part.count(bucket);
                tests.append("  - {series: 'h_bucket{le=\"" + (bucket < bounds.length ? bounds[bucket] : "+Inf")
                        + "\"}', values: '" + cumulative + "'}\n");
            }
            tests.append("  promql_expr_test:\n");
            for (double quantile : new double[] {0.5, 0.95, 0.99}) {
                double ours = new Quantiles(observed, Quantiles.Method.LINEAR)
                        .at(quantile)
                        .value();
                tests.append("  - {expr: 'abs(histogram_quantile(" + quantile + ", h_bucket) - " + ours
                        + ") < bool 1e-9', eval_time: 0s, exp_samples: [{labels: '{}', value: 1}]}\n");
            }
        }
        Process run = new ProcessBuilder(
                        promtool,
                        "test",
                        "rules",
                        Files.writeString(folder.resolve("test.yaml"), tests).toString())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(run.getInputStream().readAllBytes(), UTF_8)).contains("SUCCESS");
        assertThat(run.waitFor()).isZero();
    }
}
