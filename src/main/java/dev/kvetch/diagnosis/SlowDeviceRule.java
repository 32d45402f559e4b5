package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.metric.Xid;
import java.util.List;

/** The same work takes longer, and the GPU is not idling. */
final class SlowDeviceRule implements Rule {
    static final double SLOWER = 1.25;
    private static final double FALLING = 0.97;

    @Override
    public Cause cause() {
        return Cause.SLOW_DEVICE;
    }

    @Override
    public Finding examine(Evidence evidence) {
        Shift slowness = evidence.slowness();
        Frame latest = evidence.recent.latest();
        String fault = fault(evidence);
        if (!slowness.known()) {
            return fault.isEmpty()
                    ? new Finding.CannotTell(
                            evidence.reference.isEmpty() ? NO_PAST : "too few steps have been timed lately")
                    : fits(2 * FAINT, Explanation.Confidence.MEDIUM, fault.strip());
        }
        if (!slowness.roseBy(SLOWER) || PrefillStallRule.fewHugePromptsFreeze(evidence)) {
            return Throttle.serious((long) latest.value(Signal.GPU_THROTTLE))
                    ? fits(2 * FAINT, Explanation.Confidence.MEDIUM, fault.strip())
                    : evidence.stepsFit();
        }
        if (fault.isEmpty() && !evidence.reportsHits() && evidence.prefillOutpacesSteps() >= 1.5) {
            return new Finding.RuledOut("prefill has slowed far more than decoding");
        }
        if (fault.isEmpty() && HostBoundRule.gpuIdles(evidence)) {
            return new Finding.RuledOut("the GPU is idling, not struggling");
        }
        if (fault.isEmpty() && latest.has(Signal.GPU_UTIL) && !evidence.gpuIsCurrent()) {
            return new Finding.CannotTell("steps are slow, and the GPU exporter has not refreshed since");
        }
        // An exporter's value is a mean over its period, so the first after the onset shows only a part of a fall.
        if (fault.isEmpty() && latest.value(Signal.GPU_UTIL) < FALLING * evidence.before(Signal.GPU_UTIL)) {
            return new Finding.CannotTell("steps are slow, and the GPU has grown idler");
        }
        return fits(
                slowness.sureRise(),
                fault.isEmpty() ? Rule.confidence(evidence).lower() : Explanation.Confidence.HIGH,
                "Steps take " + Rule.times(slowness.ratio()) + " as long as this work should need."
                        + (!fault.isEmpty()
                                ? fault
                                : latest.has(Signal.GPU_UTIL)
                                        ? " The GPU is busy; another process may share it."
                                        : " With no GPU metrics, a starved host looks the same."));
    }

    private static Finding fits(double weight, Explanation.Confidence confidence, String story) {
        return new Finding.Fits(
                weight,
                confidence,
                story,
                List.of(Kpi.GPU_CLOCK, Kpi.STEPS, Kpi.ITL, Kpi.PREFILL_TIME, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT),
                "Drain this replica. Check its cooling and power, and what else runs on the device.");
    }

    /** What the GPU itself says is wrong, as a sentence after a space; empty when nothing. */
    private static String fault(Evidence evidence) {
        Frame latest = evidence.recent.latest();
        long throttle = (long) latest.value(Signal.GPU_THROTTLE);
        if (Throttle.serious(throttle)) {
            return " The GPU is throttled: " + Throttle.describe(throttle) + ".";
        }
        if (latest.value(Signal.GPU_CLOCK) < 0.8 * evidence.before(Signal.GPU_CLOCK)
                && !HostBoundRule.gpuIdles(evidence)) {
            return " The GPU's clock fell to " + Unit.HERTZ.format(latest.value(Signal.GPU_CLOCK))
                    + (throttle != 0 ? " at its power cap." : ".");
        }
        if (latest.value(Signal.GPU_XID) > 0
                && latest.value(Signal.GPU_XID)
                        != evidence.reference
                                .map(past -> past.vitals().frame().value(Signal.GPU_XID))
                                .orElse(0.0)
                && evidence.sawHealth()) {
            return " The GPU reported " + Xid.describe((int) latest.value(Signal.GPU_XID)) + ".";
        }
        return "";
    }
}
