package dev.kvetch.model.capacity;

import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.topology.Scope;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Replicas that are alike and share their traffic, with what is known of their capacity. Rates are requests a second.
 *
 * @param name the model, and what tells this pool from the model's others
 * @param members the arrival rate of each replica lately, by its name; NaN where that is unknown
 * @param faulty the members that have a fault of their own, and cannot be counted on
 * @param rate the arrivals at all of them: lately, or for a span of the past in its busiest five minutes
 * @param peak the same in the busiest minute of a span of the past; otherwise NaN
 * @param unread the model's replicas of which only a summary is read, and that are left out
 */
public record Pool(
        String name,
        String model,
        Map<String, Double> members,
        Set<String> faulty,
        double rate,
        double peak,
        Slo slo,
        PoolFit fit,
        int unread) {
    public static final Duration BUSIEST = Duration.ofMinutes(5);
    public static final Duration PEAK = Duration.ofMinutes(1);

    public int replicas() {
        return members.size();
    }

    /** How many of its other replicas have no fault. */
    public int soundBesides(String replica) {
        return replicas() - faulty.size() - (members.containsKey(replica) && !faulty.contains(replica) ? 1 : 0);
    }

    public boolean isIn(Scope scope) {
        return members.keySet().stream().anyMatch(member -> scope.includes(member, model));
    }

    /** The headroom that can be relied on, for finding the tightest of several pools. It is NaN when that is unknown. */
    public double sureHeadroom() {
        return capUnknown() ? headroom().low() : headroom().value();
    }

    public Optional<ReplicaModel> learnt() {
        return fit.bestGuess().learnt();
    }

    /** The best guess of the most that one replica serves inside the SLO, or NaN. It costs less than {@link #limits}. */
    public double sloRate() {
        return fit.bestGuess().sloRate();
    }

    /** Of one replica. */
    public Limits limits() {
        return fit.get().limits();
    }

    /** Whether only the low end of its limits can be relied on, since a batch cap may lie anywhere above. */
    public boolean capUnknown() {
        return fit.bestGuess().capUnknown();
    }

    /** The share by which the load can still grow inside the SLO, on the replicas with no fault. It is negative for a load that is past it. */
    public Estimate headroom() {
        return headroom(rate, replicas() - faulty.size());
    }

    /** The same for one of its replicas. */
    public Estimate headroom(String member) {
        return headroom(members.getOrDefault(member, Double.NaN), faulty.contains(member) ? 0 : 1);
    }

    private Estimate headroom(double load, int sound) {
        if (sound == 0) {
            return Estimate.missing(
                    new Reading.Missing(Reading.Reason.STALE, "what was learnt does not hold during a fault"));
        }
        Estimate most = limits().sloRate().times(sound);
        if (!most.known()) {
            return most;
        }
        return load > 0
                ? Estimate.of(most.value() / load - 1, most.low() / load - 1, most.high() / load - 1)
                : Estimate.missing(new Reading.Missing(Reading.Reason.NO_REQUESTS, "no request has come lately"));
    }
}
