package dev.kvetch.model.status;

/**
 * What a Prometheus says of a replica that is not read in full. Rates are per second, and NaN is unknown.
 *
 * @param secondsWithoutTokens how long requests have been running with no output; NaN while there is output or no request
 */
public record SummaryFigures(
        double running,
        double waiting,
        double kvUsage,
        double requestRate,
        double failureRate,
        double preemptionRate,
        double outputRate,
        double meanTtft,
        double meanItl,
        double secondsWithoutTokens,
        double secondsSinceRestart) {
    /** A ranking scores a replica this high or higher when it looks unhealthy. */
    public static final double UNHEALTHY_SCORE = 1;
}
