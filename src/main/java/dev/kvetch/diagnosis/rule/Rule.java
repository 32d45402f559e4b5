package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Feature;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.Fits;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.topology.Role;
import java.util.List;

/** The test for one cause. It reads only features, so it holds for every engine. What rules share becomes a feature. */
abstract class Rule {
    final Cause cause;
    final Inputs inputs;

    Rule(Cause cause, Inputs inputs) {
        this.cause = cause;
        this.inputs = inputs;
    }

    /** A router runs no model, so few causes can lie in it. */
    boolean appliesTo(Role role) {
        return role != Role.ROUTER;
    }

    /** It is called only when every need has been measured. */
    abstract Result examine(Features in);

    Fits fits(double weight, Confidence confidence, Fact... story) {
        return new Fits(weight, confidence, List.of(story), CausalGraph.chain(cause));
    }

    /** High when the replica was seen healthy, and lower when its baseline is only inferred. */
    static Confidence confidence(Features in) {
        return in.get(SEEN_HEALTHY) ? Confidence.HIGH : Confidence.MEDIUM;
    }

    /** Only a baseline that was learnt can rule a cause out, since lifetime counters may hold the fault already. */
    static Result unchanged(Features in, Shift shift) {
        return in.get(SEEN_HEALTHY) ? new RuledOut(shift.held()) : new NotChecked(Condition.NOT_SEEN_HEALTHY);
    }

    /** A figure that rose by the factor, on too few requests to be sure, rules nothing out. */
    static Result notBy(double factor, Shift shift) {
        return shift.ratio() >= factor ? new NotChecked(Condition.TOO_FEW_REQUESTS) : new RuledOut(shift.held());
    }

    /** For a wanted feature that turned out to be missing and decisive. */
    static Result lacking(Features in, Feature<?> feature) {
        return new NotChecked(in.missing(feature).orElseThrow());
    }

    /** A wanted feature rules the cause out only if it was measured. */
    static Result ruledOutBy(Features in, Feature<?> feature, Fact reason) {
        return in.missing(feature).isPresent() ? lacking(in, feature) : new RuledOut(reason);
    }
}
