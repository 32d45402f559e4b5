package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.text.Text;
import java.util.List;

/** Prompts grew, and with them the prefill and the KV that each request needs. */
final class LongPromptsRule implements Rule {
    private static final String MITIGATION =
            "Route long prompts to replicas of their own, or cap the context at the gateway.";

    @Override
    public Cause cause() {
        return Cause.LONG_PROMPTS;
    }

    @Override
    public Finding examine(Evidence evidence) {
        if (Double.isNaN(evidence.now().requests())) {
            return withoutRequestCounts(evidence);
        }
        Shift length = evidence.promptLength();
        if (!length.known()) {
            return new Finding.CannotTell(
                    evidence.reference.isEmpty() ? NO_PAST : "no prompt length has been reported lately");
        }
        if (!length.roseBy(1.35)) {
            return new Finding.RuledOut("prompts are no longer than before");
        }
        if (PrefillStallRule.fewHugePromptsFreeze(evidence)) {
            return new Finding.RuledOut("most prompts are as long as before");
        }
        if (!evidence.prefillGrew() && !evidence.cacheFull()) {
            return new Finding.RuledOut("prompts are longer, but the cache holds what was added");
        }
        double factor = evidence.prefillFactor(length.before() * Math.expm1(length.sureRise()));
        return new Finding.Fits(
                Math.max(length.sureRise(), PREFILL_SHARE * Math.log(factor)),
                // Without a hit rate, what was added may all be cached, and cost bandwidth and not prefill.
                evidence.reportsHits()
                        ? Rule.confidence(evidence)
                        : Rule.confidence(evidence).lower(),
                "Prompts are " + Rule.times(length.ratio()) + " as long as before. "
                        + (evidence.cacheFull()
                                ? "They fill the KV cache, and the rest wait for room."
                                : "Each takes longer to prefill, and holds up the others meanwhile."),
                List.of(
                        Kpi.PROMPT_LENGTH,
                        Kpi.PREFILL_TIME,
                        Kpi.KV_USAGE,
                        Kpi.PREEMPTIONS,
                        Kpi.ITL,
                        Kpi.WAITING,
                        Kpi.TTFT),
                MITIGATION);
    }

    private static Finding withoutRequestCounts(Evidence evidence) {
        Shift shape = evidence.promptPerOutput();
        if (!shape.roseBy(2)) {
            return shape.known()
                    ? new Finding.RuledOut("prompt tokens have not risen against output tokens")
                    : new Finding.CannotTell("the engine does not count requests");
        }
        return new Finding.Fits(
                shape.sureRise(),
                Explanation.Confidence.MEDIUM,
                Text.capitalised(Rule.times(shape.ratio()))
                        + " as many prompt tokens are prefilled for each output token. Prompts grew, or no longer hit the cache.",
                List.of(Kpi.PROMPT_TOKENS, Kpi.RUNNING, Kpi.ITL, Kpi.WAITING),
                MITIGATION);
    }
}
