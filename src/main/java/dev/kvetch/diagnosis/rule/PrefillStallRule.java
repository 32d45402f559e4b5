package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.FreezeFeatures.FROZE;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.HUGE_PROMPTS;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_ALONE;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.SymptomLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;

/** A few huge prompts take whole steps to themselves, and every running answer freezes meanwhile. */
final class PrefillStallRule extends Rule {
    PrefillStallRule() {
        super(Cause.PREFILL_STALL, Inputs.needs().wants(PREFILL_ALONE, FROZE, HUGE_PROMPTS, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Fact.Level frozen = in.get(PREFILL_ALONE);
        if (frozen.value() >= SymptomLimits.PREFILL_ALONE_SECONDS) {
            return fits(Weights.CERTAIN_WEIGHT, Confidence.HIGH, frozen);
        }
        if (in.missing(FROZE).isPresent()) {
            return lacking(in, FROZE);
        }
        if (!in.get(HUGE_PROMPTS)) {
            return in.get(FROZE)
                    ? ruledOutBy(in, HUGE_PROMPTS, Condition.NO_HUGE_PROMPTS)
                    : new RuledOut(Condition.NO_FREEZE);
        }
        return fits(Weights.STRONG_WEIGHT, confidence(in), Condition.HUGE_PROMPTS);
    }
}
