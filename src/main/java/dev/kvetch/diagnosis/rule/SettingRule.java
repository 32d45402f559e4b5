package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.REPORTS_HITS;
import static dev.kvetch.diagnosis.feature.CacheFeatures.USUAL_HITS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.ARRIVALS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.OUTPUT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_LENGTH;
import static dev.kvetch.diagnosis.feature.PoolFeatures.NEW_SETTINGS;
import static dev.kvetch.diagnosis.feature.StateFeatures.PEERS;
import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME_FOR_WORK;

import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.rule.Result.NotApplicable;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import java.util.List;
import java.util.stream.Stream;

/** The replica came up with another setting or version, and its trouble began after that with no more demand. */
final class SettingRule extends Rule {
    SettingRule() {
        super(
                Cause.SETTING,
                Inputs.needs()
                        .wants(
                                NEW_SETTINGS,
                                SYMPTOMS,
                                RESTART,
                                ARRIVALS,
                                PROMPT_LENGTH,
                                OUTPUT_LENGTH,
                                KV_FULL,
                                BATCH_FULL,
                                REPORTS_HITS,
                                USUAL_HITS,
                                STEP_TIME_FOR_WORK,
                                PEERS,
                                SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        List<Fact> changes = in.get(NEW_SETTINGS);
        if (changes.isEmpty() || in.get(SYMPTOMS).isEmpty()) {
            return new NotApplicable();
        }
        if (Stream.of(ARRIVALS, PROMPT_LENGTH, OUTPUT_LENGTH)
                .anyMatch(demand -> in.get(demand).roseBy(CauseLimits.LONGER_ANSWERS_FACTOR))) {
            return new NotChecked(Condition.DEMAND_ROSE);
        }
        boolean cacheIsOff = !in.get(REPORTS_HITS) && in.get(USUAL_HITS) > CauseLimits.LOST_HITS_SHARE;
        boolean moreThanCold = in.get(KV_FULL)
                || in.get(BATCH_FULL)
                || cacheIsOff
                || in.get(STEP_TIME_FOR_WORK).roseBy(CauseLimits.SLOW_FOR_WORK_FACTOR);
        if (in.get(RESTART).coldCache() && !moreThanCold) {
            return new NotChecked(Condition.COLD_CACHE);
        }
        Peers peers = in.get(PEERS);
        boolean peersAgree = peers.known().isEmpty() || !peers.healthy().isEmpty();
        return fits(Weights.SETTING_WEIGHT, peersAgree ? confidence(in) : Confidence.MEDIUM)
                .and(changes)
                .andIf(in.get(KV_FULL), Condition.KV_FULL)
                .andIf(in.get(BATCH_FULL), Condition.BATCH_FULL);
    }
}
