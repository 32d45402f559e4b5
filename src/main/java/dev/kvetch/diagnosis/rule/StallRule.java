package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.PROGRESS;
import static dev.kvetch.diagnosis.feature.StepFeatures.STALL_TIME;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;

/** Requests are running and no step completes, although the metrics are still served. */
final class StallRule extends Rule {
    StallRule() {
        super(Cause.STALL, Inputs.needs(PROGRESS).wants(STALL_TIME, SYMPTOMS));
    }

    @Override
    Result examine(Features in) {
        if (!in.get(SYMPTOMS).contains(SymptomKind.STALL)) {
            return new RuledOut(in.get(PROGRESS));
        }
        Fact.Level still = in.get(STALL_TIME);
        boolean certain = still.value() >= CauseLimits.CERTAIN_STALL_SECONDS;
        return fits(Weights.CERTAIN_WEIGHT, certain ? Confidence.HIGH : Confidence.MEDIUM, still)
                .andIf(!certain, Condition.STALL_MAY_BE_PREFILL);
    }
}
