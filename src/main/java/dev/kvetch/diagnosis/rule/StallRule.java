package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.NOTHING_RUNS;
import static dev.kvetch.diagnosis.feature.StepFeatures.PROGRESS;
import static dev.kvetch.diagnosis.feature.StepFeatures.STALL_TIME;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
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
        super(Cause.STALL, Inputs.needs(PROGRESS).wants(STALL_TIME, SYMPTOMS, NOTHING_RUNS, KV_USAGE));
    }

    @Override
    Result examine(Features in) {
        Fact.Level still = in.get(STALL_TIME);
        if (!in.get(SYMPTOMS).contains(SymptomKind.STALL)) {
            boolean stepping = in.get(PROGRESS).value() > 0 && still.value() == 0;
            return stepping ? new RuledOut(in.get(PROGRESS)) : new NotChecked(Condition.NO_RECENT_STEP);
        }
        if (in.get(NOTHING_RUNS)) {
            // With its KV cache taken, an engine admits nothing although it works.
            return in.get(KV_USAGE).value() >= CauseLimits.ROOMY_KV_SHARE
                    ? new NotChecked(Condition.KV_FULL)
                    : fits(Weights.CERTAIN_WEIGHT, Confidence.HIGH, Condition.SCHEDULER_STUCK);
        }
        boolean certain = still.value() >= CauseLimits.CERTAIN_STALL_SECONDS;
        return fits(Weights.CERTAIN_WEIGHT, certain ? Confidence.HIGH : Confidence.MEDIUM, still)
                .andIf(!certain, Condition.STALL_MAY_BE_PREFILL);
    }
}
