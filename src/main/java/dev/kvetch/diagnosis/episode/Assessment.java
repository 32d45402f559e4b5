package dev.kvetch.diagnosis.episode;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.kpi.Severity;
import java.util.Comparator;
import java.util.Optional;

/**
 * What is wrong with one replica or target now.
 *
 * @param excess how bad its worst symptom is. It ranks the moments and the members of an incident.
 * @param hurting false once its symptoms have gone
 * @param rank the data-parallel rank that is at fault, when the others are not
 * @param cost since its first symptom
 */
public record Assessment(
        Severity severity, double excess, Explanation explanation, boolean hurting, Optional<String> rank, Cost cost) {

    public static final Comparator<Assessment> WORSE =
            Comparator.comparing(Assessment::severity).thenComparingDouble(Assessment::excess);

    public Assessment(Severity severity, double excess, Explanation explanation) {
        this(severity, excess, explanation, true, Optional.empty(), Cost.NONE);
    }

    public Assessment withExplanation(Explanation other) {
        return new Assessment(severity, excess, other, hurting, rank, cost);
    }

    public Cause cause() {
        return explanation.cause();
    }
}
