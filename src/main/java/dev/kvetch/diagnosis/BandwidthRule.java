package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import java.util.List;

/** Long contexts make each step read more than GPU memory can deliver in the old time. */
final class BandwidthRule implements Rule {
    /** The practical ceiling of DRAM activity is about 0.8. */
    private static final double NEAR_CEILING = 0.7;

    private static final double NEARLY = 0.9;

    @Override
    public Cause cause() {
        return Cause.BANDWIDTH;
    }

    @Override
    public Finding examine(Evidence evidence) {
        double activity = evidence.recent.latest().value(Signal.GPU_BANDWIDTH);
        Shift context = evidence.context();
        if (!context.known()) {
            return new Finding.CannotTell(
                    evidence.reference.isEmpty() ? NO_PAST : "no request lengths have been reported lately");
        }
        double slower = evidence.reference
                .map(past -> evidence.now().stepTime() / past.vitals().stepTime())
                .orElse(Double.NaN);
        if (!context.roseBy(1.5) || !(slower >= 1.3)) {
            return new Finding.RuledOut(
                    slower >= 1.3 ? "contexts are no longer than before" : "steps are as fast as before");
        }

        if (evidence.queued() || evidence.cacheFull() || evidence.prefillGrew()) {
            return new Finding.RuledOut("the queue, the cache or prefill is the limit");
        }
        // An exporter's first value after the onset is a mean that is mostly of the time before.
        if (activity < NEAR_CEILING && evidence.gpuIsCurrent() && !(activity > NEARLY * NEAR_CEILING)) {
            return new Finding.RuledOut("GPU memory is " + Unit.RATIO.format(activity) + " busy");
        }
        return new Finding.Fits(
                context.sureRise(),
                activity >= NEAR_CEILING ? Rule.confidence(evidence) : Explanation.Confidence.LOW,
                "Contexts are " + Rule.times(context.ratio())
                        + " as long, and every step must read all of them from GPU memory."
                        + (Double.isNaN(activity) ? " No exporter confirms that it is at its ceiling." : ""),
                List.of(Kpi.PROMPT_LENGTH, Kpi.OUTPUT_LENGTH, Kpi.RUNNING, Kpi.KV_USAGE, Kpi.GPU_BANDWIDTH, Kpi.ITL),
                "Spread the long conversations over more replicas.");
    }
}
