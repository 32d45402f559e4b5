package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_CAPACITY;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.PREEMPTING;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.OUTPUT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import java.util.List;
import java.util.Optional;

/** The KV pool is the limit. If arrivals or prompts rose too, their own rules outweigh this one. */
final class KvPressureRule extends Rule {
    KvPressureRule() {
        super(
                Cause.KV_PRESSURE,
                Inputs.needs()
                        .wants(
                                KV_USAGE,
                                KV_FULL,
                                KV_CAPACITY,
                                PREEMPTING,
                                OUTPUT_LENGTH,
                                BATCH_FULL,
                                QUEUED,
                                SYMPTOMS,
                                SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift answers = in.get(OUTPUT_LENGTH);
        boolean longer = answers.roseBy(CauseLimits.MORE_DEMAND_FACTOR);
        Optional<Fact> unreported = in.missing(KV_USAGE);
        if (unreported.isPresent() && longer && in.get(SYMPTOMS).contains(SymptomKind.QUEUE) && !in.get(BATCH_FULL)) {
            return fits(
                    answers.sureRise(),
                    Confidence.LOW,
                    answers.moved(),
                    Condition.QUEUE_BELOW_BATCH_LIMIT,
                    unreported.get());
        }
        boolean filling = in.get(SYMPTOMS).contains(SymptomKind.FORECAST);
        if (!in.get(KV_FULL) && !filling) {
            return ruledOutBy(in, KV_USAGE, in.get(KV_USAGE));
        }
        if (longer) {
            return fits(
                            answers.sureRise(),
                            confidence(in),
                            answers.moved(),
                            filling ? Condition.KV_FILLING : Condition.KV_FULL)
                    .and(effect(in));
        }
        Shift pool = in.get(KV_CAPACITY);
        double shrink = pool.before().value() / pool.now().value();
        if (shrink >= CauseLimits.SMALLER_POOL_FACTOR) {
            return fits(
                            Weights.STRONG_WEIGHT + Math.min(Weights.STRONG_WEIGHT, Math.log(shrink)),
                            confidence(in),
                            pool.moved())
                    .and(effect(in));
        }
        if (!in.get(KV_FULL)) {
            return new NotChecked(Condition.KV_FILLING);
        }
        return fits(Weights.FAINT_WEIGHT, confidence(in).lower(), Condition.KV_POOL_TOO_SMALL)
                .and(effect(in));
    }

    private static List<Fact> effect(Features in) {
        if (in.get(PREEMPTING)) {
            return List.of(Condition.PREEMPTING);
        }
        return in.get(QUEUED) ? List.of(Condition.QUEUEING) : List.of();
    }
}
