package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.FreezeFeatures.FROZE;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.HUGE_PROMPTS;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;

/** A few huge prompts take whole steps to themselves, and every running answer freezes meanwhile. */
final class PrefillStallRule extends Rule {
    PrefillStallRule() {
        super(Cause.PREFILL_STALL, Inputs.needs(FROZE).wants(HUGE_PROMPTS, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        if (!in.get(HUGE_PROMPTS)) {
            return in.get(FROZE)
                    ? ruledOutBy(in, HUGE_PROMPTS, Condition.NO_HUGE_PROMPTS)
                    : new RuledOut(Condition.NO_FREEZE);
        }
        return fits(Weights.STRONG_WEIGHT, confidence(in), Condition.HUGE_PROMPTS);
    }
}
