package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.REPORTS_HITS;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.HUGE_PROMPTS;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_CURRENT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_FAULT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_IDLE;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_THROTTLED;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL_SHIFT;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_IN_STEPS;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME_FOR_WORK;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.Fits;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import java.util.List;

/** The same work takes longer, and the GPU is not idle. */
final class SlowDeviceRule extends Rule {
    SlowDeviceRule() {
        super(
                Cause.SLOW_DEVICE,
                Inputs.needs()
                        .wants(
                                STEP_TIME_FOR_WORK,
                                PREFILL_IN_STEPS,
                                HUGE_PROMPTS,
                                REPORTS_HITS,
                                GPU_FAULT,
                                GPU_THROTTLED,
                                GPU_IDLE,
                                GPU_UTIL,
                                GPU_UTIL_SHIFT,
                                GPU_CURRENT,
                                SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift step = in.get(STEP_TIME_FOR_WORK);
        List<Fact> fault = in.get(GPU_FAULT);
        Fits hinted = fits(Weights.HINT_WEIGHT, Confidence.MEDIUM).and(fault);
        if (!step.known()) {
            return fault.isEmpty() ? lacking(in, STEP_TIME_FOR_WORK) : hinted;
        }
        if (!step.roseBy(CauseLimits.SLOW_FOR_WORK_FACTOR)) {
            return in.get(GPU_THROTTLED) ? hinted : unchanged(in, step);
        }
        if (in.get(HUGE_PROMPTS)) {
            return in.get(GPU_THROTTLED) ? hinted : new NotChecked(Condition.HUGE_PROMPTS);
        }
        if (!fault.isEmpty()) {
            return fits(step.sureRise(), Confidence.HIGH, step.moved()).and(fault);
        }
        if (!in.get(REPORTS_HITS) && in.get(PREFILL_IN_STEPS).ratio() >= CauseLimits.SLOW_PREFILL_FACTOR) {
            return new RuledOut(in.get(PREFILL_IN_STEPS).moved());
        }
        if (in.get(GPU_IDLE)) {
            return new RuledOut(Condition.GPU_IDLE);
        }
        if (in.missing(GPU_UTIL).isEmpty() && !in.get(GPU_CURRENT)) {
            return new NotChecked(Condition.GPU_METRICS_STALE);
        }
        if (in.get(GPU_UTIL_SHIFT).ratio() < CauseLimits.LESS_BUSY_GPU_SHARE) {
            return new NotChecked(in.get(GPU_UTIL_SHIFT).moved());
        }
        return fits(
                step.sureRise(),
                confidence(in).lower(),
                step.moved(),
                in.missing(GPU_UTIL).orElse(in.get(GPU_UTIL)));
    }
}
