package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.DemandFeatures.SHEDDING;
import static dev.kvetch.diagnosis.feature.StateFeatures.FAILURE_SHARE;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.topology.Role;
import java.util.List;

/** Requests fail, and no slowdown accounts for it. */
final class ErrorsRule extends Rule {
    ErrorsRule() {
        super(Cause.ERRORS, Inputs.needs(FAILURE_SHARE).wants(SYMPTOMS, SHEDDING));
    }

    @Override
    boolean appliesTo(Role role) {
        return true;
    }

    @Override
    Result examine(Features in) {
        List<SymptomKind> symptoms = in.get(SYMPTOMS);
        if (!symptoms.contains(SymptomKind.ERRORS)) {
            return new RuledOut(in.get(FAILURE_SHARE));
        }
        if (in.get(SHEDDING).roseBy(CauseLimits.MORE_DEMAND_FACTOR)) {
            return new RuledOut(Condition.SHEDDING);
        }
        return symptoms.size() == 1
                ? fits(Weights.CERTAIN_WEIGHT, Confidence.HIGH, Condition.ONLY_FAILURES)
                : fits(Weights.SIDE_EFFECT_WEIGHT, Confidence.HIGH, in.get(FAILURE_SHARE));
    }
}
