package dev.kvetch.diagnosis.episode;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.kpi.Severity;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What is wrong with one replica or target now.
 *
 * @param excess how bad its worst symptom is. It ranks the moments and the members of an incident.
 * @param hurting false once its symptoms have gone
 * @param rank the data-parallel rank that is at fault, when the others are not
 * @param cost since its first symptom
 * @param advisor puts figures into the advice. That needs a model of capacity, so it waits until this moment is told of.
 */
public record Assessment(
        Severity severity,
        double excess,
        Explanation explanation,
        boolean hurting,
        Optional<String> rank,
        Cost cost,
        UnaryOperator<Explanation> advisor) {

    public static final Comparator<Assessment> WORSE =
            Comparator.comparing(Assessment::severity).thenComparingDouble(Assessment::excess);

    public Assessment(Severity severity, double excess, Explanation explanation) {
        this(severity, excess, explanation, true, Optional.empty(), Cost.NONE);
    }

    public Assessment(
            Severity severity,
            double excess,
            Explanation explanation,
            boolean hurting,
            Optional<String> rank,
            Cost cost) {
        this(severity, excess, explanation, hurting, rank, cost, UnaryOperator.identity());
    }

    public Assessment withExplanation(Explanation other) {
        return new Assessment(severity, excess, other, hurting, rank, cost, advisor);
    }

    public Assessment advisedBy(UnaryOperator<Explanation> other) {
        return new Assessment(severity, excess, explanation, hurting, rank, cost, other);
    }

    public Explanation advised() {
        return advisor.apply(explanation);
    }

    public Cause cause() {
        return explanation.cause();
    }
}
