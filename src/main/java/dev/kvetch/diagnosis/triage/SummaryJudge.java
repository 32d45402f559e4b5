package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SummaryLimits;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.SummaryFigures;
import java.util.Optional;

/** Judges the replicas of a large fleet that are only summarised, and so are not diagnosed. */
public final class SummaryJudge {
    private static final double UNHEALTHY = SummaryFigures.UNHEALTHY_SCORE;

    private SummaryJudge() {}

    /** Ranks the replicas, so that the worst are read in full. Higher is worse. */
    public static double score(SummaryFigures now) {
        if ((now.running() > 0 && now.outputRate() == 0) || now.secondsWithoutTokens() >= SummaryLimits.STALL_SECONDS) {
            return SummaryLimits.STALL_SCORE;
        }
        double possibleStall = now.secondsWithoutTokens() >= 0 ? SummaryLimits.POSSIBLE_STALL_SCORE : 0;
        boolean upset = now.secondsSinceRestart() < SummaryLimits.RESTART_SECONDS || now.preemptionRate() > 0;
        double worst = Signal.Merge.MAX.of(
                possibleStall,
                upset ? UNHEALTHY : 0,
                now.failureRate()
                        / Signal.Merge.MAX.of(now.failureRate(), now.requestRate())
                        / SummaryLimits.FAILING_SHARE,
                now.waiting() / SummaryLimits.QUEUE_REQUESTS,
                now.kvUsage() / SummaryLimits.FULL_KV_SHARE,
                now.meanTtft() / SummaryLimits.MEAN_TTFT_SECONDS,
                now.meanItl() / SummaryLimits.MEAN_ITL_SECONDS);
        // This bounds the score, keeps the order, and leaves UNHEALTHY where it is.
        double bound = SummaryLimits.HIGHEST_OTHER_SCORE;
        return Double.isInfinite(worst) ? bound : bound * worst / (bound - UNHEALTHY + worst);
    }

    /** A breakdown that the readings show and that no SLO limit would. */
    public static Optional<ReplicaStatus.Suspicion> suspicion(Readings readings) {
        if (readings.get(Kpi.RUNNING).figure() > 0
                && readings.get(Kpi.OUTPUT_TOKENS).figure() == 0) {
            return Optional.of(ReplicaStatus.Suspicion.STALLED);
        }
        double failures = Signal.Merge.SUM.of(
                readings.get(Kpi.ERRORS).figure(), readings.get(Kpi.REJECTIONS).figure());
        return failures
                        > SummaryLimits.FAILING_SHARE
                                * readings.get(Kpi.REQUEST_RATE).figure()
                ? Optional.of(ReplicaStatus.Suspicion.FAILING)
                : Optional.empty();
    }
}
