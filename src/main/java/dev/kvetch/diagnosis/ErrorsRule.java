package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;

/** Requests fail, and no slowdown accounts for it. */
final class ErrorsRule implements Rule {
    @Override
    public Cause cause() {
        return Cause.ERRORS;
    }

    @Override
    public Finding examine(Evidence evidence) {
        if (!evidence.has(Harm.Kind.ERRORS)) {
            return Double.isNaN(evidence.now().failures())
                    ? new Finding.CannotTell("the engine does not count failures")
                    : new Finding.RuledOut("requests are not failing");
        }
        boolean alone = evidence.harms.size() == 1;
        return new Finding.Fits(
                alone ? 5 : FAINT / 2,
                Explanation.Confidence.HIGH,
                alone ? "The others are served at their usual speed." : "No slowdown accounts for it.",
                List.of(Kpi.ERRORS),
                "Read the engine's log, and look for a client that changed.");
    }
}
