package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.List;

/** The KV pool is the limit although arrivals and prompts are as before. When they are not, they outweigh this. */
final class KvPressureRule implements Rule {
    private static final List<Kpi> CHAIN =
            List.of(Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.KV_USAGE, Kpi.PREEMPTIONS, Kpi.WAITING, Kpi.TTFT);
    private static final String MITIGATION = "Send new requests to other replicas, or lower max_tokens.";

    @Override
    public Cause cause() {
        return Cause.KV_PRESSURE;
    }

    @Override
    public Finding examine(Evidence evidence) {
        Frame latest = evidence.recent.latest();
        Shift answers = evidence.outputLength();
        if (!latest.has(Signal.KV_USAGE)
                && evidence.has(Harm.Kind.QUEUE)
                && !LoadRule.atBatchLimit(evidence)
                && answers.roseBy(1.35)) {
            return new Finding.Fits(
                    answers.sureRise(),
                    Explanation.Confidence.LOW,
                    "Answers grew longer, and requests wait although the batch is below its limit. That points to a full KV cache, which this engine does not report.",
                    CHAIN,
                    MITIGATION);
        }
        if (!evidence.cacheFull() && !evidence.has(Harm.Kind.FORECAST)) {
            return latest.has(Signal.KV_USAGE)
                    ? new Finding.RuledOut("the cache is " + Unit.RATIO.format(latest.value(Signal.KV_USAGE)) + " full")
                    : new Finding.CannotTell("the engine does not report KV use");
        }
        String effect = evidence.now().frame().value(Signal.PREEMPTIONS) > 0
                ? " Requests are preempted and wait for room."
                : evidence.queued() ? " New requests wait for room." : "";
        if (answers.roseBy(1.35)) {
            return new Finding.Fits(
                    answers.sureRise(),
                    Rule.confidence(evidence),
                    "Answers grew longer and " + (evidence.has(Harm.Kind.FORECAST) ? "are filling" : "filled")
                            + " the cache." + effect,
                    CHAIN,
                    MITIGATION);
        }
        double shrink = evidence.before(Signal.KV_CAPACITY) / latest.value(Signal.KV_CAPACITY);
        if (shrink >= 1.2) {
            return new Finding.Fits(
                    1 + Math.min(1, Math.log(shrink)),
                    Rule.confidence(evidence),
                    "The KV pool shrank to " + Unit.TOKENS.format(latest.value(Signal.KV_CAPACITY))
                            + ", too small for this traffic." + effect,
                    CHAIN,
                    MITIGATION);
        }
        return evidence.cacheFull()
                ? new Finding.Fits(
                        FAINT,
                        Rule.confidence(evidence).lower(),
                        "The running requests need more KV than the pool holds." + effect,
                        CHAIN,
                        MITIGATION)
                : new Finding.CannotTell("the cache is filling, and it is too early to see why");
    }
}
