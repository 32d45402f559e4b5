package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.ARRIVALS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.OUTPUT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;

/** More demand than the replica has room for. */
final class LoadRule extends Rule {
    LoadRule() {
        super(Cause.LOAD, Inputs.needs().wants(ARRIVALS, OUTPUT_LENGTH, BATCH_FULL, QUEUED, KV_FULL, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift arrivals = in.get(ARRIVALS);
        if (arrivals.roseBy(CauseLimits.MORE_DEMAND_FACTOR)) {
            return fits(arrivals.sureRise(), confidence(in), arrivals.moved(), effect(in));
        }
        if (!in.get(BATCH_FULL)) {
            return noRise(in);
        }
        Shift answers = in.get(OUTPUT_LENGTH);
        if (answers.roseBy(CauseLimits.LONGER_ANSWERS_FACTOR)) {
            return fits(answers.sureRise(), Confidence.MEDIUM, answers.moved(), effect(in))
                    .along(CausalGraph.LOAD_FROM_ANSWERS);
        }
        boolean seenHealthy = in.get(SEEN_HEALTHY);
        if (seenHealthy && !(arrivals.ratio() >= CauseLimits.TIPPING_ARRIVALS_FACTOR)) {
            return noRise(in);
        }
        boolean likely = seenHealthy || arrivals.ratio() >= CauseLimits.LIKELY_ARRIVALS_FACTOR;
        return fits(Weights.FAINT_WEIGHT, likely ? Confidence.MEDIUM : Confidence.LOW, Condition.BATCH_FULL)
                .andIf(!seenHealthy, Condition.NOT_SEEN_HEALTHY);
    }

    private static Result noRise(Features in) {
        return ruledOutBy(in, ARRIVALS, in.get(ARRIVALS).held());
    }

    private static Fact effect(Features in) {
        if (in.get(KV_FULL)) {
            return Condition.KV_FULL;
        }
        return in.get(QUEUED) ? Condition.QUEUEING : Condition.STEPS_FIT_BATCH;
    }
}
