package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.PoolFeatures.NEW_SETTINGS;
import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;

/** The engine restarted, with an empty prefix cache. That is certain at first; later, any cause that can be measured is the better answer. */
final class RestartRule extends Rule {
    RestartRule() {
        super(Cause.RESTART, Inputs.needs(RESTART).wants(NEW_SETTINGS));
    }

    @Override
    Result examine(Features in) {
        return switch (in.get(RESTART)) {
            case NONE -> new RuledOut(Condition.NO_RESTART);
            case BEFORE_ONSET -> new RuledOut(Condition.WARM_BEFORE_ONSET);
            case FRESH ->
                fits(
                                Weights.FRESH_RESTART_WEIGHT,
                                in.get(NEW_SETTINGS).isEmpty() ? Confidence.HIGH : Confidence.MEDIUM,
                                Condition.COLD_CACHE)
                        .and(in.get(NEW_SETTINGS));
            case WARMING_UP ->
                fits(Weights.WARMING_UP_WEIGHT, Confidence.MEDIUM, Condition.COLD_CACHE)
                        .and(in.get(NEW_SETTINGS));
        };
    }
}
