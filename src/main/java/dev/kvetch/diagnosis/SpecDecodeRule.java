package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Unit;
import java.util.List;

/** The model rejects the drafts, so each step gives fewer tokens. */
final class SpecDecodeRule implements Rule {
    /** Below this, drafting costs more than it gives. */
    private static final double USELESS = 0.2;

    @Override
    public Cause cause() {
        return Cause.SPEC_DECODE;
    }

    @Override
    public Finding examine(Evidence evidence) {
        WindowStats now = evidence.now();
        if (Double.isNaN(now.acceptance())) {
            return new Finding.DoesNotApply();
        }
        WindowStats past = evidence.reference
                .map(Reference::vitals)
                .filter(before -> before.acceptance() > 0)
                .orElse(null);
        boolean fell = past == null ? now.acceptance() < USELESS : now.acceptance() < 0.75 * past.acceptance();
        if (!fell) {
            return new Finding.RuledOut(Unit.RATIO.format(now.acceptance()) + " of drafts are accepted");
        }
        double lost = past == null ? 1 : (now.pace() / now.stepTime()) / (past.pace() / past.stepTime());
        // Where ITL is already given per token, the loss shows only in the acceptance itself.
        double weight = past == null
                ? 2 * FAINT
                : Math.log(lost > 1.05 ? lost : (1 + 3 * past.acceptance()) / (1 + 3 * now.acceptance()));
        return new Finding.Fits(
                weight,
                Rule.confidence(evidence),
                "The model accepts only " + Unit.RATIO.format(now.acceptance())
                        + " of the draft tokens, so each step gives fewer tokens and requests run longer.",
                List.of(Kpi.SPEC_ACCEPTANCE, Kpi.TPOT, Kpi.RUNNING, Kpi.WAITING, Kpi.TTFT),
                "Look for a new kind of traffic, such as another language or a higher temperature.");
    }
}
