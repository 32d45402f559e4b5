package dev.kvetch.present.view;

import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepStep;
import java.util.stream.DoubleStream;

/**
 * How far a step's figure could lie from another run's by chance, as a share of it, at about 95%. It is worked out from the
 * spread of the step's own requests. NaN when they cannot tell.
 */
public final class Noise {
    /** Requests of one run cannot show what differs between runs, such as a card's temperature. */
    private static final double LEAST_SHARE = 0.03;

    private static final double Z = 1.96;

    /** The p95 of a normal distribution, in standard deviations. */
    private static final double P95_DEVIATIONS = 1.645;

    private static final int LEAST_REQUESTS = 5;

    private Noise() {}

    /** Of the difference between two figures. */
    public static double between(double one, double other) {
        return Math.max(LEAST_SHARE, Math.hypot(one, other));
    }

    /** Throughput is the requests in flight over their mean latency, so it is as uncertain as that mean. */
    public static double ofThroughput(SweepStep step) {
        int count = step.requests() - step.failed();
        SweepStep.Figures e2e = step.of(Measure.E2E);
        double deviation = step.keepsItsRequests()
                ? step.ofEach(Measure.E2E, 0.5).deviation()
                : (e2e.p95() - e2e.p50()) / P95_DEVIATIONS;
        return count < LEAST_REQUESTS ? Double.NaN : Z * deviation / e2e.mean() / Math.sqrt(count);
    }

    /** From the ranks between which the true percentile lies. Of gaps, each request gives one value: its own percentile. */
    public static double ofLatency(SweepStep step, Measure measure, double percentile) {
        Exact values = step.ofEach(measure, percentile);
        if (values.count() < LEAST_REQUESTS) {
            return Double.NaN;
        }
        double pooled = step.at(measure, percentile);
        double rank = measure == Measure.ITL ? rankOf(pooled, values) : percentile;
        double margin = Z * Math.sqrt(rank * (1 - rank) / values.count()) + 0.5 / values.count();
        return (values.at(Math.min(1, rank + margin)) - values.at(Math.max(0, rank - margin))) / 2 / pooled;
    }

    private static double rankOf(double figure, Exact values) {
        return Math.max(0.05, Math.min(0.95, Exact.of(DoubleStream.of(figure)).exceeds(values)));
    }
}
