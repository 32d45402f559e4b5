package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.metric.Unit;

/** The test for one cause. It reads signals only, so it holds for every engine. */
interface Rule {
    /** The weight of a cause that is seen directly, with no change to measure. Any measured change outweighs it. */
    double FAINT = 0.1;

    /** Prefill is only a part of a request's work. */
    double PREFILL_SHARE = 0.7;

    String NO_PAST = "there is no healthy past to compare with";

    Cause cause();

    Finding examine(Evidence evidence);

    /** High when the replica was seen healthy, and lower when its past is only inferred. */
    static Explanation.Confidence confidence(Evidence evidence) {
        return evidence.sawHealth() ? Explanation.Confidence.HIGH : Explanation.Confidence.MEDIUM;
    }

    static String times(double ratio) {
        return ratio >= 20 ? "over 20 times" : Unit.COUNT.format(ratio) + " times";
    }
}
