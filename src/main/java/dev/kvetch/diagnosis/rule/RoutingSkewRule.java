package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.DemandFeatures.ARRIVALS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PEER_SHARE;
import static dev.kvetch.diagnosis.feature.PoolFeatures.HERDED;
import static dev.kvetch.diagnosis.feature.StateFeatures.PEERS;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;

import dev.kvetch.diagnosis.feature.DemandFeatures;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.rule.Result.Fits;
import dev.kvetch.diagnosis.rule.Result.NotApplicable;
import dev.kvetch.diagnosis.rule.Result.NotChecked;
import dev.kvetch.diagnosis.rule.Result.RuledOut;
import dev.kvetch.diagnosis.threshold.CauseLimits;
import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation.Confidence;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;

/** This replica gets far more than its share, and struggles while its peers have room. */
final class RoutingSkewRule extends Rule {
    RoutingSkewRule() {
        super(Cause.ROUTING_SKEW, Inputs.needs().wants(PEERS, PEER_SHARE, HERDED, ARRIVALS, SEEN_HEALTHY));
    }

    @Override
    Result examine(Features in) {
        Result uneven = overTime(in, in.get(PEERS));
        return uneven instanceof Fits || !in.get(HERDED)
                ? uneven
                : fits(weight(in.get(ARRIVALS).sureRise()), Confidence.HIGH, Condition.PEERS_TAKE_TURNS);
    }

    /** On the replica itself this looks like overload, so it must outweigh that whenever it holds. */
    private static double weight(double overload) {
        return Weights.SAME_SIGNS_FACTOR * Math.max(0, overload) + Weights.HINT_WEIGHT;
    }

    private Result overTime(Features in, Peers peers) {
        if (peers.known().isEmpty()
                || peers.healthy().size()
                        < CauseLimits.HEALTHY_PEERS_SHARE * peers.known().size()) {
            if (peers.othersSummarised()) {
                return new NotChecked(Condition.PEERS_SUMMARISED);
            }
            return peers.known().isEmpty()
                    ? new NotApplicable()
                    : ruledOutBy(in, PEER_SHARE, Condition.PEERS_UNHEALTHY);
        }
        DemandFeatures.PeerShare share = in.get(PEER_SHARE);
        if (!share.shift().known()) {
            return new NotChecked(new Fact.Missing(Kpi.ARRIVAL_RATE));
        }
        if (!share.shift().roseBy(CauseLimits.UNEVEN_ARRIVALS_FACTOR)) {
            return new RuledOut(share.fact());
        }
        double overload = Math.max(
                in.get(ARRIVALS).sureRise(),
                in.get(SEEN_HEALTHY) ? 0 : share.shift().sureRise());
        return fits(weight(overload), Confidence.HIGH, share.fact());
    }
}
