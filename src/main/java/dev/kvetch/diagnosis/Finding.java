package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;

/** A rule's answer. */
sealed interface Finding {
    /**
     * @param weight how much of the trouble it accounts for: about the logarithm of the factor by which it raised the work
     * @param chain the KPIs that it can move, the root first. Those that did not move are left out later.
     * @param mitigation what to do at once, on any engine
     */
    record Fits(double weight, Explanation.Confidence confidence, String story, List<Kpi> chain, String mitigation)
            implements Finding {}

    record RuledOut(String reason) implements Finding {}

    /** A signal that it needs is missing. */
    record CannotTell(String reason) implements Finding {}

    /** It has no bearing here, such as routing with one replica. */
    record DoesNotApply() implements Finding {}
}
