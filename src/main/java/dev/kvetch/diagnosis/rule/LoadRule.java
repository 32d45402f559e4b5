package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.ARRIVALS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.DemandFeatures.SHEDDING;
import static dev.kvetch.diagnosis.feature.PoolFeatures.PEERS_LEFT;
import static dev.kvetch.diagnosis.feature.StateFeatures.ROLE;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.topology.Role;
import java.util.List;

/** More demand than the replica has room for. */
final class LoadRule extends Rule {
    LoadRule() {
        super(
                Cause.LOAD,
                Inputs.needs()
                        .wants(
                                ARRIVALS,
                                SHEDDING,
                                PEERS_LEFT,
                                BATCH_FULL,
                                QUEUED,
                                KV_FULL,
                                ROLE,
                                SEEN_HEALTHY,
                                SYMPTOMS));
    }

    @Override
    boolean appliesTo(Role role) {
        return true;
    }

    @Override
    Result examine(Features in) {
        Shift sent = in.get(SHEDDING);
        if (sent.roseBy(CauseLimits.MORE_DEMAND_FACTOR)) {
            return fits(
                    sent.sureRise(),
                    confidence(in),
                    sent.moved(),
                    heldBack(in) ? Condition.ROUTER_QUEUES : Condition.SHEDDING);
        }
        Shift arrivals = in.get(ARRIVALS);
        List<Fact> left = in.get(PEERS_LEFT).isEmpty() ? List.of() : List.of(new Fact.PeersLeft(in.get(PEERS_LEFT)));
        if (arrivals.roseBy(CauseLimits.MORE_DEMAND_FACTOR)) {
            return fits(arrivals.sureRise(), confidence(in)).and(left).and(List.of(arrivals.moved(), effect(in)));
        }
        // With a peer gone, a rise that is too small to prove is expected.
        if (!left.isEmpty() && arrivals.ratio() >= CauseLimits.LIKELY_ARRIVALS_FACTOR) {
            return fits(Weights.HINT_WEIGHT, Confidence.MEDIUM).and(left).and(List.of(arrivals.moved()));
        }
        if (!in.get(BATCH_FULL)) {
            return noRise(in);
        }

        boolean seenHealthy = in.get(SEEN_HEALTHY);
        if (seenHealthy && !(arrivals.ratio() >= CauseLimits.TIPPING_ARRIVALS_FACTOR)) {
            return noRise(in);
        }
        boolean likely = seenHealthy || arrivals.ratio() >= CauseLimits.LIKELY_ARRIVALS_FACTOR;
        return fits(Weights.FAINT_WEIGHT, likely ? Confidence.MEDIUM : Confidence.LOW)
                .and(left)
                .and(List.of(Condition.BATCH_FULL))
                .andIf(!seenHealthy, Condition.NOT_SEEN_HEALTHY);
    }

    private static boolean heldBack(Features in) {
        return in.get(ROLE) == Role.ROUTER && in.get(QUEUED);
    }

    private static Result noRise(Features in) {
        if (in.get(SYMPTOMS).contains(SymptomKind.STALL)) {
            return new NotChecked(Condition.GAUGES_FROZEN);
        }
        return in.missing(ARRIVALS).isPresent()
                ? lacking(in, ARRIVALS)
                : notBy(CauseLimits.MORE_DEMAND_FACTOR, in.get(ARRIVALS));
    }

    private static Fact effect(Features in) {
        if (in.get(ROLE) == Role.ROUTER) {
            return in.get(QUEUED) ? Condition.ROUTER_QUEUES : Condition.REPLICAS_SLOW;
        }
        if (in.get(KV_FULL)) {
            return Condition.KV_FULL;
        }
        if (in.get(BATCH_FULL)) {
            return Condition.BATCH_FULL;
        }
        return in.get(QUEUED) ? Condition.QUEUEING : Condition.STEPS_FIT_BATCH;
    }
}
