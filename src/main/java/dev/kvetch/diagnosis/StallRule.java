package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;

/** Requests are running and no step completes, although the metrics are still served. */
final class StallRule implements Rule {
    @Override
    public Cause cause() {
        return Cause.STALL;
    }

    @Override
    public Finding examine(Evidence evidence) {
        if (Double.isNaN(evidence.now().progress())) {
            return new Finding.CannotTell("the engine counts tokens only when a request ends");
        }
        if (!evidence.has(Harm.Kind.STALL)) {
            return new Finding.RuledOut("steps are completing");
        }
        boolean sure = evidence.recent.stalledFor() >= 20;
        return new Finding.Fits(
                5,
                sure ? Explanation.Confidence.HIGH : Explanation.Confidence.MEDIUM,
                "The engine completes no step, although it still serves its metrics. Its gauges are frozen, so the queue is longer than they say."
                        + (sure ? "" : " A very long prefill looks the same for a while."),
                List.of(Kpi.STEPS, Kpi.OUTPUT_TOKENS),
                "Confirm with a probe, then take it out of the balancer and restart it.");
    }
}
