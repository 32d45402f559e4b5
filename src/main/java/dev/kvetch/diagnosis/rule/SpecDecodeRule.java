package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StepFeatures.SPECULATION;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.StepFeatures;
import dev.kvetch.diagnosis.rule.Result.NotApplicable;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Fact;

/** The model rejects the draft tokens, so each step gives fewer tokens. */
final class SpecDecodeRule extends Rule {
    SpecDecodeRule() {
        super(Cause.SPEC_DECODE, Inputs.needs().wants(SPECULATION, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        StepFeatures.Speculation drafts = in.get(SPECULATION);
        Fact.Level now = drafts.acceptance();
        double before = drafts.usualAcceptance();
        if (Double.isNaN(now.value())) {
            return new NotApplicable();
        }
        if (Double.isNaN(before)) {
            return now.value() < CauseLimits.USELESS_ACCEPTANCE_SHARE
                    ? fits(Weights.HINT_WEIGHT, confidence(in), now)
                    : new NotChecked(Condition.NO_BASELINE);
        }
        if (now.value() >= CauseLimits.LOWER_ACCEPTANCE_SHARE * before) {
            return new RuledOut(now);
        }
        double lost = drafts.tokensLost() > CauseLimits.FEWER_TOKENS_PER_STEP_FACTOR
                ? drafts.tokensLost()
                : (1 + CauseLimits.ASSUMED_DRAFT_TOKENS * before)
                        / (1 + CauseLimits.ASSUMED_DRAFT_TOKENS * now.value());
        return fits(Math.log(lost), confidence(in), now);
    }
}
