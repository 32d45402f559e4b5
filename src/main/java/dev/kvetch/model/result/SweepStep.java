package dev.kvetch.model.result;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;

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
 * @param each the measured requests; empty in a run that was saved without them
 */
public record SweepStep(
        double load,
        long started,
        double seconds,
        int requests,
        int failed,
        double good,
        double requestRate,
        double tokenRate,
        double goodput,
        double inFlight,
        Map<Measure, Figures> latencies,
        Engine engine,
        List<String> breaches,
        boolean overloaded,
        List<Doubt> doubts,
        List<SweepRequest> each) {

    /** @param id is the same for the same fault at any step, whatever figures its text holds */
    public record Doubt(String id, String text) {
        public static final String RESTART = "restart";
        public static final String NO_ANSWER = "no-answer";
        public static final String REFUSED = "connection-refused";
        public static final String SHORT_PROMPTS = "short-prompts";
        public static final String SHORT_ANSWERS = "short-answers";

        public boolean isDeath() {
            return id.equals(RESTART) || id.equals(NO_ANSWER) || id.equals(REFUSED);
        }
    }

    /** Over the requests that succeeded. */
    public record Figures(double mean, double p50, double p95, double p99) {
        public static Figures of(Exact values) {
            return new Figures(values.mean(), values.median(), values.at(0.95), values.at(0.99));
        }

        /** Empty for another percentile than these three. */
        public OptionalDouble at(double percentile) {
            int place = List.of(0.5, 0.95, 0.99).indexOf(percentile);
            return place < 0
                    ? OptionalDouble.empty()
                    : OptionalDouble.of(List.of(p50, p95, p99).get(place));
        }
    }

    /**
     * The engine's own figures for the same seconds; of several replicas, their sums, and the fullest cache.
     *
     * @param waitedAtPeak the share of all waiting that went on while the batch was at its largest
     */
    public record Engine(
            double running,
            double peakRunning,
            double waiting,
            double waitedAtPeak,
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
                Double.NaN,
                Double.NaN);
    }

    public boolean insideSlo() {
        return breaches.isEmpty();
    }

    public Figures of(Measure measure) {
        return requireNonNull(latencies.get(measure));
    }

    /** Any percentile. Without the step's requests, only p50, p95 and p99 are known. */
    public double at(Measure measure, double percentile) {
        return of(measure)
                .at(percentile)
                .orElseGet(() -> measure == Measure.ITL
                        ? Gaps.sum(each.stream().filter(SweepRequest::ok).map(SweepRequest::gaps))
                                .at(percentile)
                        : ofEach(measure, percentile).at(percentile));
    }

    /** The own figure of each request that succeeded. */
    public Exact ofEach(Measure measure, double percentile) {
        return Exact.of(each.stream()
                .filter(SweepRequest::ok)
                .mapToDouble(request -> request.of(measure, percentile))
                .filter(Double::isFinite));
    }

    public boolean breaks(Slo.Limit limit) {
        return at(Measure.judgedBy(limit), limit.percentile()) > limit.first();
    }

    public boolean keepsItsRequests() {
        return each.size() == requests;
    }

    public boolean engineDied() {
        return doubts.stream().anyMatch(Doubt::isDeath);
    }

    /** Whether the server took or made clearly fewer tokens than the workload asks for. */
    public boolean fellShort() {
        return doubts.stream().map(Doubt::id).anyMatch(Set.of(Doubt.SHORT_PROMPTS, Doubt.SHORT_ANSWERS)::contains);
    }

    /** @param met how many requests met every limit */
    public SweepStep judged(double met, List<String> found) {
        return new SweepStep(
                load,
                started,
                seconds,
                requests,
                failed,
                met,
                requestRate,
                tokenRate,
                requestRate * met / Math.max(1, requests - failed),
                inFlight,
                latencies,
                engine,
                List.copyOf(found),
                overloaded,
                doubts,
                each);
    }
}
