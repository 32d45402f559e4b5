package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.List;

/** More demand than the replica has room for. */
final class LoadRule implements Rule {
    static final List<Kpi> CHAIN = List.of(
            Kpi.ARRIVAL_RATE,
            Kpi.RUNNING,
            Kpi.KV_USAGE,
            Kpi.GPU_BANDWIDTH,
            Kpi.PREEMPTIONS,
            Kpi.ITL,
            Kpi.WAITING,
            Kpi.TTFT);

    private static final String MITIGATION = "Add a replica, or shed load at the gateway.";

    @Override
    public Cause cause() {
        return Cause.LOAD;
    }

    @Override
    public Finding examine(Evidence evidence) {
        Shift arrivals = evidence.arrivals();
        String effect = evidence.cacheFull()
                ? "They fill the KV cache, and the rest wait for room."
                : evidence.queued()
                        ? "The batch is full, so they queue."
                        : "Steps are slower by no more than the larger batch predicts.";
        if (arrivals.roseBy(1.35)) {
            String more = arrivals.ratio() >= 20
                    ? "Requests pour in after a quiet spell. "
                    : "Requests arrive " + Rule.times(arrivals.ratio()) + " as fast as before. ";
            return new Finding.Fits(arrivals.sureRise(), Rule.confidence(evidence), more + effect, CHAIN, MITIGATION);
        }
        if (!atBatchLimit(evidence)) {
            return arrivals.known() ? new Finding.RuledOut("arrivals have not risen") : new Finding.CannotTell(NO_PAST);
        }
        Shift answers = evidence.outputLength();
        if (answers.roseBy(1.5)) {
            return new Finding.Fits(
                    answers.sureRise(),
                    Confidence.MEDIUM,
                    "Answers are " + Rule.times(answers.ratio()) + " as long, so each holds its place longer. "
                            + effect,
                    List.of(Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT),
                    MITIGATION);
        }
        // A replica that ran near its limit tips over at a rise too small to prove, but not at a fall.
        if (evidence.sawHealth() && !(arrivals.ratio() >= 1.1)) {
            return new Finding.RuledOut("arrivals have not risen");
        }
        return new Finding.Fits(
                FAINT,
                arrivals.ratio() >= 1.25 || evidence.sawHealth() ? Confidence.MEDIUM : Confidence.LOW,
                "The batch is at its limit, so requests queue."
                        + (evidence.sawHealth() ? "" : " A slower replica would look the same."),
                CHAIN,
                MITIGATION);
    }

    /** A running count that stays flat while others wait and the cache has room. */
    static boolean atBatchLimit(Evidence evidence) {
        List<Frame> queued = evidence.recent.frames(15).stream()
                .filter(frame -> frame.value(Signal.WAITING) > 0)
                .toList();
        Frame span = Frame.over(queued);
        double limit = span.has(Signal.BATCH_LIMIT) ? span.value(Signal.BATCH_LIMIT) : span.high(Signal.RUNNING);
        return evidence.queued()
                && !evidence.cacheFull()
                && span.seconds() >= 3
                && span.mean(Signal.RUNNING) >= 0.92 * limit;
    }
}
