package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.StateFeatures;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import java.util.List;

/** The engine restarted, with an empty prefix cache. That is certain at first; later, any cause that can be measured is the better answer. */
final class RestartRule extends Rule {
    RestartRule() {
        super(Cause.RESTART, Inputs.needs(RESTART));
    }

    @Override
    Result examine(Features in) {
        StateFeatures.Restart restart = in.get(RESTART);
        List<Fact.Text> changes = restart.changes().stream()
                .map(change -> new Fact.Text(change + "."))
                .toList();
        return switch (restart.phase()) {
            case NONE -> new RuledOut(Condition.NO_RESTART);
            case BEFORE_ONSET -> new RuledOut(Condition.WARM_BEFORE_ONSET);
            case FRESH ->
                fits(Weights.FRESH_RESTART_WEIGHT, Confidence.HIGH, Condition.COLD_CACHE)
                        .and(changes);
            case WARMING_UP ->
                fits(Weights.WARMING_UP_WEIGHT, Confidence.MEDIUM, Condition.COLD_CACHE)
                        .and(changes);
        };
    }
}
