package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.WindowStats;
import java.util.List;

/** This replica gets far more than its share, and struggles while its peers have room. */
final class RoutingSkewRule implements Rule {
    @Override
    public Cause cause() {
        return Cause.ROUTING_SKEW;
    }

    @Override
    public Finding examine(Evidence evidence) {
        List<Peer> peers = evidence.peers.known();
        List<WindowStats> calm = peers.stream()
                .filter(peer -> !peer.troubled())
                .map(Peer::lately)
                .toList();
        if (calm.isEmpty() || 2 * calm.size() < peers.size()) {
            if (evidence.peers.othersSummarised()) {
                return new Finding.CannotTell("its healthy peers are only summarised");
            }
            return peers.isEmpty() ? new Finding.DoesNotApply() : new Finding.RuledOut("its peers are in trouble too");
        }
        WindowStats own = evidence.recent.last(Diagnoser.PEER_SECONDS);
        double theirs = calm.stream()
                .mapToDouble(peer -> (peer.arrivals() + 1) / peer.seconds())
                .average()
                .orElse(Double.NaN);
        Shift share = new Shift(
                theirs,
                (own.arrivals() + 1) / own.seconds(),
                Math.sqrt(1 / (own.arrivals() + 1) + 1 / (theirs * own.seconds() * calm.size())));
        if (!share.known()) {
            return new Finding.CannotTell("the engine does not count requests");
        }
        if (!share.roseBy(1.6)) {
            return new Finding.RuledOut("it gets no more requests than its peers");
        }
        // From the inside this is overload, so it must outweigh that whenever it holds.
        Shift arrivals = evidence.arrivals();
        double weight = Math.max(arrivals.sureRise(), evidence.sawHealth() ? 0 : share.sureRise()) + 2 * FAINT;
        return new Finding.Fits(
                weight,
                Explanation.Confidence.HIGH,
                "It gets " + Rule.times(share.ratio()) + " as many requests as its peers, which have room.",
                LoadRule.CHAIN,
                "Fix the balancer: check its weights, sticky sessions and prefix affinity.");
    }
}
