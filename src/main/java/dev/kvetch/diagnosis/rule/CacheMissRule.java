package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.MISS_SHARE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.REPORTS_HITS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_LENGTH;
import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_IN_STEPS;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.CacheFeatures;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;

/** Prompts of the same length no longer find their prefix in the cache. */
final class CacheMissRule extends Rule {
    CacheMissRule() {
        super(
                Cause.CACHE_MISS,
                Inputs.needs().wants(MISS_SHARE, REPORTS_HITS, PREFILL_IN_STEPS, PROMPT_LENGTH, RESTART, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        double longer = in.get(PROMPT_LENGTH).ratio();
        boolean restarted = in.get(RESTART).coldCache();
        if (!in.get(REPORTS_HITS) && !restarted && longer < CauseLimits.SAME_PROMPTS_FACTOR) {
            Shift prefill = in.get(PREFILL_IN_STEPS);
            if (prefill.ratio() >= CauseLimits.UNCACHED_PREFILL_FACTOR) {
                return fits(
                        Math.log(prefill.ratio()),
                        Confidence.LOW,
                        prefill.moved(),
                        new Fact.Missing(Kpi.PREFIX_HIT_RATE));
            }
        }
        Shift misses = in.get(MISS_SHARE);
        if (!misses.known()) {
            return lacking(in, MISS_SHARE);
        }
        if (restarted) {
            return new RuledOut(Condition.COLD_CACHE);
        }
        // Longer prompts lower the hit rate too, while each request still finds as many tokens.
        double hitsBefore = CacheFeatures.complement(misses.before().value());
        double kept = CacheFeatures.complement(misses.now().value()) * (longer > 1 ? longer : 1);
        double lost = hitsBefore - kept;
        // Where nearly all was cached, a small loss multiplies the prefill.
        boolean fewerHits = kept <= CauseLimits.KEPT_HITS_SHARE * hitsBefore
                || lost >= CauseLimits.MORE_PREFILL_FACTOR * misses.before().value();
        if (!fewerHits || lost < CauseLimits.LOST_HITS_SHARE) {
            return new RuledOut(misses.held());
        }
        if (!misses.roseBy(CauseLimits.MORE_MISSES_FACTOR)) {
            return new NotChecked(Condition.TOO_FEW_REQUESTS);
        }
        double morePrefill =
                Math.min(misses.sureRise(), Math.log(1 + lost / misses.before().value()));
        return fits(Weights.PREFILL_SHARE * morePrefill, confidence(in), misses.moved());
    }
}
