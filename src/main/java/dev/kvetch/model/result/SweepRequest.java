package dev.kvetch.model.result;

import dev.kvetch.model.kpi.Slo;

/**
 * One measured request of a sweep, without its text. It holds what any SLO needs. NaN is "unknown".
 *
 * @param due seconds after the measured span began
 * @param promptTokens as the server counted them
 * @param outputTokens the server's count, or else the number of chunks
 * @param error empty when it succeeded
 */
public record SweepRequest(
        double due,
        Asked asked,
        double ttft,
        double tpot,
        double e2e,
        Gaps gaps,
        double promptTokens,
        double cachedTokens,
        double outputTokens,
        String finishReason,
        String error) {
    /**
     * @param source where it stands in a file; may be empty
     * @param session counts from 1 in each step
     * @param promptTokens NaN for a text, whose tokens only the server can count
     * @param outputTokens NaN when the model may end its answer where it likes
     */
    public record Asked(String source, int session, int turn, double promptTokens, double outputTokens) {}

    public boolean ok() {
        return error.isEmpty();
    }

    /** Its own figure for a limit. Only its gaps have percentiles. */
    public double of(Measure measure, double percentile) {
        return switch (measure) {
            case TTFT -> ttft;
            case TPOT -> tpot;
            case ITL -> gaps.at(percentile);
            case E2E -> e2e;
        };
    }

    public boolean meets(Slo slo) {
        return ok()
                && SweepRun.limitsOf(slo).stream()
                        .noneMatch(limit -> of(Measure.judgedBy(limit), limit.percentile()) > limit.first());
    }
}
