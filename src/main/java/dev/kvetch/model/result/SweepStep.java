package dev.kvetch.model.result;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.metric.Exact;
import java.util.List;
import java.util.Map;

/**
 * What one level of load gave, after its warm-up. NaN is "unknown".
 *
 * @param requests those that were due within the measured span
 * @param good how many of them met every limit
 * @param goodput requests a second that met every limit
 * @param inFlight the mean number of requests under way
 * @param breaches why it is outside the SLO; empty when it is inside
 * @param overloaded whether the server fell behind the arrivals
 * @param doubts what makes it unreliable
 */
public record SweepStep(
        double load,
        long started,
        double seconds,
        int requests,
        int failed,
        int good,
        double requestRate,
        double tokenRate,
        double goodput,
        double inFlight,
        Map<Measure, Figures> latencies,
        Engine engine,
        List<String> breaches,
        boolean overloaded,
        List<Doubt> doubts) {

    /** @param id is the same for the same fault at any step, whatever figures its text holds */
    public record Doubt(String id, String text) {}

    /** Over the requests that succeeded. */
    public record Figures(double mean, double p50, double p95, double p99) {
        public static Figures of(Exact values) {
            return new Figures(values.mean(), values.median(), values.at(0.95), values.at(0.99));
        }
    }

    /** The engine's own figures for the same seconds; of several replicas, their sums, and the fullest cache. */
    public record Engine(
            double running,
            double peakRunning,
            double waiting,
            double peakKvUsage,
            double preemptions,
            double hitRate,
            double ttft,
            double bandwidth,
            double gpus) {
        public static final Engine UNKNOWN = new Engine(
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Double.NaN,
                Double.NaN);
    }

    public boolean insideSlo() {
        return breaches.isEmpty();
    }

    public Figures of(Measure measure) {
        return requireNonNull(latencies.get(measure));
    }
}
