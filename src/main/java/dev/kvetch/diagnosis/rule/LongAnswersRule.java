package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BURSTY;
import static dev.kvetch.diagnosis.feature.DemandFeatures.OUTPUT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;

/** Each request holds its place for longer, so the batch fills while the KV cache has room. */
final class LongAnswersRule extends Rule {
    LongAnswersRule() {
        super(
                Cause.LONG_ANSWERS,
                Inputs.needs(OUTPUT_LENGTH).wants(BATCH_FULL, QUEUED, KV_FULL, KV_USAGE, BURSTY, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift answers = in.get(OUTPUT_LENGTH);
        if (!answers.roseBy(CauseLimits.LONGER_ANSWERS_FACTOR)) {
            return notBy(CauseLimits.MORE_DEMAND_FACTOR, answers);
        }
        if (in.get(KV_FULL)) {
            return new RuledOut(Condition.KV_FULL);
        }
        if (in.get(BATCH_FULL)) {
            return fits(answers.sureRise(), confidence(in), answers.moved(), Condition.QUEUEING);
        }
        if (in.get(BURSTY)) {
            return new NotChecked(Condition.TOO_FEW_REQUESTS);
        }
        // Until something is full, it is too early to say whether the batch or the KV cache will be the limit.
        if (!(in.get(KV_USAGE).value() < CauseLimits.ROOMY_KV_SHARE)) {
            return new NotChecked(in.missing(KV_USAGE).orElse(Condition.KV_FILLING));
        }
        return fits(
                Weights.HINT_WEIGHT,
                Confidence.MEDIUM,
                answers.moved(),
                in.get(QUEUED) ? Condition.QUEUEING : Condition.STEPS_FIT_BATCH);
    }
}
