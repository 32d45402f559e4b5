package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The estimated wait of the oldest request that is still queued, where TTFT hides it. A histogram counts a request only
 * once it has been served, so TTFT can look healthy while a great many wait.
 */
public record QueuedWait(double seconds, Health health) {

    /** A single request may only be waiting out a step. */
    private static final int FEWEST_WAITING = 2;

    private static final double FAR_LONGER = 2;

    /** Present when the wait breaks the limit on TTFT, and the measured TTFT looks healthier or is under half of it. */
    public static Optional<QueuedWait> of(Readings readings, Slo slo) {
        return of(readings, Stream.of(readings), slo);
    }

    /** The same for a total of several replicas, each of which has a queue of its own. */
    public static Optional<QueuedWait> of(Readings total, Stream<Readings> members, Slo slo) {
        double longest = members.mapToDouble(QueuedWait::lasting)
                .filter(Double::isFinite)
                .max()
                .orElse(Double.NaN);
        return slo.shown(Kpi.TTFT)
                .filter(limit -> !Double.isNaN(longest))
                .filter(limit -> hides(limit, limit.figure(total.get(Kpi.TTFT)), longest))
                .map(limit -> new QueuedWait(longest, limit.judge(longest)));
    }

    private static boolean hides(Slo.Limit limit, double ttft, double wait) {
        return limit.judge(wait).abnormal()
                && (limit.judge(wait).compareTo(limit.judge(ttft)) > 0 || wait > FAR_LONGER * ttft);
    }

    private static double lasting(Readings readings) {
        return readings.get(Kpi.WAITING).figure() >= FEWEST_WAITING
                ? readings.get(Kpi.QUEUE_AGE).figure()
                : Double.NaN;
    }

    public String format() {
        return new Reading.Value(seconds, true).format(Unit.SECONDS, Stat.MEAN);
    }
}
