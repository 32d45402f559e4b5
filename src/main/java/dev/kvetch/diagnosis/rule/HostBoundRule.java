package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_CURRENT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_IDLE;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME_FOR_WORK;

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

/** Steps are slow because the GPU waits for the CPU. */
final class HostBoundRule extends Rule {
    HostBoundRule() {
        super(
                Cause.HOST_BOUND,
                Inputs.needs().wants(STEP_TIME_FOR_WORK, GPU_UTIL, GPU_IDLE, GPU_CURRENT, SYMPTOMS, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Shift step = in.get(STEP_TIME_FOR_WORK);
        boolean slow = step.roseBy(CauseLimits.SLOW_FOR_WORK_FACTOR);
        Fact.Level busy = in.get(GPU_UTIL);
        if (!slow && !in.get(SEEN_HEALTHY) && in.get(SYMPTOMS).contains(SymptomKind.QUEUE) && in.get(GPU_IDLE)) {
            return fits(Weights.HINT_WEIGHT, Confidence.MEDIUM, Condition.QUEUEING, busy);
        }
        if (step.known() && !slow) {
            return unchanged(in, step);
        }
        if (in.missing(GPU_UTIL).isPresent()) {
            return lacking(in, GPU_UTIL);
        }
        if (!step.known()) {
            return lacking(in, STEP_TIME_FOR_WORK);
        }
        if (!in.get(GPU_IDLE)) {
            return in.get(GPU_CURRENT) ? ruledOutBy(in, GPU_IDLE, busy) : new NotChecked(Condition.GPU_METRICS_STALE);
        }
        return fits(step.sureRise(), confidence(in), step.moved(), busy);
    }
}
