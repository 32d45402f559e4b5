package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SweepLimits;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Names what broke the SLO at one step, from that step's own figures and the limits that it broke. A queue delays first
 * tokens and slows no answer, so a full batch never explains a broken ITL.
 */
final class BreachJudge {
    private BreachJudge() {}

    static Bottleneck judge(SweepStep step, SweepRun run) {
        StepEvidence evidence = new StepEvidence(step, run);
        List<Slo.Limit> broken =
                SweepRun.limitsOf(run.slo()).stream().filter(step::breaks).toList();
        if (BottleneckJudge.isFailing(step) || (broken.isEmpty() && !step.overloaded() && step.failed() > 0)) {
            return evidence.kvCache().orElseGet(evidence::errors);
        }
        if (step.requests() == 0) {
            return new Bottleneck(
                    Bottleneck.Kind.UNKNOWN,
                    "No request was measured at " + run.kind().format(step.load()) + ".",
                    "Lengthen the steps.");
        }
        if (broken.isEmpty() || broken.stream().anyMatch(limit -> isLateStart(limit, step, run))) {
            return evidence.kvCache()
                    .or(evidence::batchLimit)
                    .or(evidence::unwatched)
                    .or(evidence::heldInFront)
                    .or(evidence::prefillQueue)
                    .or(evidence::delayedInFront)
                    .orElseGet(broken.isEmpty() ? evidence::slowSteps : evidence::slowPrefill);
        }
        double pace = broken.stream()
                .mapToDouble(limit -> step.at(limit.kpi() == Kpi.ITL ? Measure.ITL : Measure.TPOT, limit.percentile()))
                .max()
                .orElseThrow();
        return evidence.kvCache()
                .filter(full -> step.engine().preemptions() > 0)
                .or(evidence::unwatched)
                .or(() -> evidence.prefillStalls(pace))
                .orElseGet(evidence::slowSteps);
    }

    /** E2E holds both the wait for the first token and the answer. The part that has grown more is to blame. */
    private static boolean isLateStart(Slo.Limit limit, SweepStep step, SweepRun run) {
        if (limit.kpi() != Kpi.E2E) {
            return limit.kpi() == Kpi.TTFT;
        }
        SweepStep lowest = run.steps().get(0);
        ToDoubleFunction<Measure> grown = measure -> step.of(measure).mean()
                - (step.equals(lowest) ? 0 : lowest.of(measure).mean());
        return grown.applyAsDouble(Measure.TTFT) > SweepLimits.FIRST_TOKEN_SHARE * grown.applyAsDouble(Measure.E2E);
    }
}
