package dev.kvetch.diagnosis;

import dev.kvetch.model.Cause;
import dev.kvetch.model.Kpi;
import java.util.List;

/** Prompts grew, and with them the prefill and the KV that each request needs. */
final class LongPromptsRule implements Rule {
    @Override
    public Cause cause() {
        return Cause.LONG_PROMPTS;
    }

    @Override
    public Finding examine(Evidence evidence) {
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
        Vitals lately = evidence.withRoom(20);
        double prefill = evidence.prefillFactor(lately.computedTokens() / lately.requests()) - 1;
        if (prefill < 1.35 && !evidence.cacheFull()) {
            return new Finding.RuledOut("prompts are longer, but the cache holds what was added");
        }
        double factor = evidence.prefillFactor(length.before() * Math.expm1(length.sureRise()));
        return new Finding.Fits(
                Math.max(length.sureRise(), PREFILL_SHARE * Math.log(factor)),
                Rule.confidence(evidence),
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
                "Route long prompts to replicas of their own, or cap the context at the gateway.");
    }
}
