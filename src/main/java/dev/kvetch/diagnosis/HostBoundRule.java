package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.List;

/** Steps are slow because the GPU waits for the CPU. */
final class HostBoundRule implements Rule {
    /** With requests running and no past to compare with, a GPU this idle is starved. */
    private static final double STARVED = 0.6;

    @Override
    public Cause cause() {
        return Cause.HOST_BOUND;
    }

    @Override
    public Finding examine(Evidence evidence) {
        Shift slowness = evidence.slowness();
        double busy = evidence.recent.latest().value(Signal.GPU_UTIL);
        if (!evidence.sawHealth()
                && evidence.has(Harm.Kind.QUEUE)
                && gpuIdles(evidence)
                && !slowness.roseBy(SlowDeviceRule.SLOWER)) {
            return fits(2 * FAINT, Explanation.Confidence.MEDIUM, "Requests queue", busy);
        }
        if (slowness.known() && !slowness.roseBy(SlowDeviceRule.SLOWER)) {
            return evidence.stepsFit();
        }
        if (Double.isNaN(busy) || !slowness.known()) {
            return new Finding.CannotTell(Double.isNaN(busy) ? "no GPU exporter is tied to this replica" : NO_PAST);
        }
        if (!gpuIdles(evidence)) {
            return evidence.gpuIsCurrent()
                    ? new Finding.RuledOut("the GPU is " + Unit.RATIO.format(busy) + " busy")
                    : new Finding.CannotTell("the GPU exporter has not refreshed since the trouble began");
        }
        return fits(
                slowness.sureRise(),
                Rule.confidence(evidence),
                "Steps take " + Rule.times(slowness.ratio()) + " as long as this work should need,",
                busy);
    }

    private static Finding fits(double weight, Explanation.Confidence confidence, String symptom, double busy) {
        return new Finding.Fits(
                weight,
                confidence,
                symptom + " while the GPU is only " + Unit.RATIO.format(busy) + " busy. It waits for the host.",
                List.of(Kpi.GPU_UTIL, Kpi.STEPS, Kpi.ITL, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT),
                "Look at CPU limits, the tokeniser and guided decoding. More GPUs will not help.");
    }

    static boolean gpuIdles(Evidence evidence) {
        double before = evidence.before(Signal.GPU_UTIL);
        return evidence.recent.latest().value(Signal.GPU_UTIL) < (Double.isNaN(before) ? STARVED : 0.8 * before)
                && evidence.now().frame().low(Signal.RUNNING) > 0;
    }
}
