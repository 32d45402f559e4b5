package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.PREFILL_GREW;
import static dev.kvetch.diagnosis.feature.DemandFeatures.CONTEXT;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_BANDWIDTH;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_CURRENT;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;

/** Longer contexts make each step read more from GPU memory, which is already at its limit. */
final class BandwidthRule extends Rule {
    BandwidthRule() {
        super(
                Cause.BANDWIDTH,
                Inputs.needs(CONTEXT, STEP_TIME)
                        .wants(QUEUED, KV_FULL, PREFILL_GREW, GPU_BANDWIDTH, GPU_CURRENT, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift context = in.get(CONTEXT);
        Shift step = in.get(STEP_TIME);

        if (!context.roseBy(CauseLimits.LONGER_CONTEXT_FACTOR)) {
            return notBy(CauseLimits.LONGER_CONTEXT_FACTOR, context);
        }
        if (step.ratio() < CauseLimits.SLOWER_STEP_FACTOR) {
            return new RuledOut(step.held());
        }
        if (in.get(QUEUED) || in.get(KV_FULL)) {
            return new RuledOut(Condition.OTHER_BOTTLENECK);
        }
        if (in.get(PREFILL_GREW)) {
            return ruledOutBy(in, PREFILL_GREW, Condition.OTHER_BOTTLENECK);
        }
        Fact.Level activity = in.get(GPU_BANDWIDTH);
        if (activity.value() <= CauseLimits.NEAR_BANDWIDTH_CEILING_SHARE && in.get(GPU_CURRENT)) {
            return new RuledOut(activity);
        }
        Confidence confidence =
                activity.value() >= CauseLimits.BANDWIDTH_CEILING_SHARE ? confidence(in) : Confidence.LOW;
        return fits(context.sureRise(), confidence, context.moved())
                .and(in.missing(GPU_BANDWIDTH).stream().toList());
    }
}
