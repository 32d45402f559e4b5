package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.PREFILL_GREW;
import static dev.kvetch.diagnosis.feature.CacheFeatures.REPORTS_HITS;
import static dev.kvetch.diagnosis.feature.CacheFeatures.USUAL_PREFILL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.COUNTS_REQUESTS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_PER_OUTPUT;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.HUGE_PROMPTS;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;

/** Prompts grew, and with them the prefill and the KV cache that each request needs. */
final class LongPromptsRule extends Rule {
    LongPromptsRule() {
        super(
                Cause.LONG_PROMPTS,
                Inputs.needs()
                        .wants(
                                COUNTS_REQUESTS,
                                PROMPT_LENGTH,
                                PROMPT_PER_OUTPUT,
                                HUGE_PROMPTS,
                                PREFILL_GREW,
                                USUAL_PREFILL,
                                KV_FULL,
                                KV_USAGE,
                                REPORTS_HITS,
                                SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        if (!in.get(COUNTS_REQUESTS)) {
            return withoutRequestCounts(in);
        }
        Shift length = in.get(PROMPT_LENGTH);
        if (!length.known()) {
            return lacking(in, PROMPT_LENGTH);
        }
        if (!length.roseBy(CauseLimits.MORE_DEMAND_FACTOR)) {
            return notBy(CauseLimits.MORE_DEMAND_FACTOR, length);
        }
        if (in.get(HUGE_PROMPTS)) {
            return new RuledOut(Condition.HUGE_PROMPTS);
        }
        if (!in.get(PREFILL_GREW) && !in.get(KV_FULL)) {
            return ruledOutBy(in, KV_USAGE, Condition.ADDED_TOKENS_CACHED);
        }
        double morePrefill = 1 + length.before().value() * Math.expm1(length.sureRise()) / in.get(USUAL_PREFILL);
        // Without a hit rate, what was added may all be cached, and cost bandwidth and not prefill.
        Confidence confidence =
                in.get(REPORTS_HITS) ? confidence(in) : confidence(in).lower();
        Fact effect = in.get(KV_FULL) ? Condition.KV_FULL : Condition.PREFILL_GREW;
        return fits(
                Math.max(length.sureRise(), Weights.PREFILL_SHARE * Math.log(morePrefill)),
                confidence,
                length.moved(),
                effect);
    }

    private Result withoutRequestCounts(Features in) {
        Shift promptPerOutput = in.get(PROMPT_PER_OUTPUT);
        if (!promptPerOutput.roseBy(CauseLimits.PROMPT_PER_OUTPUT_FACTOR)) {
            return ruledOutBy(in, PROMPT_PER_OUTPUT, promptPerOutput.held());
        }
        return fits(promptPerOutput.sureRise(), Confidence.MEDIUM, promptPerOutput.moved())
                .along(CausalGraph.LONG_PROMPTS_FROM_TOKENS);
    }
}
