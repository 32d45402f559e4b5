package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.capacity.StepCost;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import java.util.Comparator;
import java.util.Optional;

/** Runs one mix of requests through {@link BatchQueue} on one replica, at any cost and rate. */
final class Runs {
    /** A load is held for this long, or longer if its requests are slow. Past the highest rate the queue grows all the while. */
    private static final double HELD_SECONDS = 600;

    private static final double HELD_REQUEST_TIMES = 20;

    /** Enough for a steady p95, and for the batch to turn over many times. */
    private static final int REQUESTS = 3000;

    private static final int TURNOVERS = 10;

    private static final int BISECTIONS = 7;

    /** Of the highest rate. Nearer to it, a queue takes too long to drain to be called stable. */
    private static final double STABLE_SHARE = 0.97;

    /** Of the highest rate. At this load, requests hardly meet. */
    private static final double LONE_SHARE = 0.02;

    /** The highest rate inside an SLO, and the latency that leaves it first. */
    record Inside(double rate, Optional<Kpi> breaksFirst) {}

    private final ReplicaModel model;
    private final RequestMix mix;
    private final Arrivals arrivals;
    private final double cap;

    Runs(ReplicaModel model, RequestMix mix, Arrivals arrivals) {
        this(model, mix, arrivals, model.cap().assumed(model.ranks()));
    }

    private Runs(ReplicaModel model, RequestMix mix, Arrivals arrivals, double cap) {
        this.model = model;
        this.mix = mix;
        this.arrivals = arrivals;
        this.cap = cap;
    }

    /** With the lowest cap that the data allow. */
    Runs atLeastCap() {
        return new Runs(model, mix, arrivals, Math.max(1, model.cap().requests()));
    }

    /** @param length 1 for a run of the usual length */
    Outcome at(StepCost cost, double rate, double length) {
        double each = rate / model.ranks();
        double requestSeconds = mix.output().mean() / mix.tokensPerStep() * cost.base()
                + cost.prefill(mix.fresh().mean(), 0);
        int warmUp = (int) Math.min(2 * rankCap(), Math.ceil(3 * each * requestSeconds));
        double held = each * Math.max(HELD_SECONDS, HELD_REQUEST_TIMES * requestSeconds);
        int count = (int)
                Math.max(mix.output().shape().size(), Math.min(held, Math.max(4 * REQUESTS, TURNOVERS * rankCap())));
        Outcome outcome = new Outcome();
        for (int first = 0; first < length * REQUESTS; first += count + warmUp) {
            new BatchQueue(engine(cost), outcome).serve(arrivals, each, first, warmUp, count + warmUp);
        }
        return outcome;
    }

    /** With a queue that never empties. Its rate is that of one rank. */
    Outcome saturated(StepCost cost) {
        double fits = Math.min(
                rankCap(),
                engine(cost).kvTokens() / (mix.fresh().mean() + mix.output().meanProgress()));
        int warmUp = (int) (3 * fits) + 1;
        Outcome outcome = new Outcome();
        new BatchQueue(engine(cost), outcome)
                .saturate(arrivals, warmUp, warmUp + (int) Math.max(REQUESTS / 3.0, TURNOVERS * fits));
        return outcome;
    }

    double maxRate(StepCost cost) {
        return saturated(cost).rate() * model.ranks();
    }

    Inside inside(StepCost cost, Slo slo, double maxRate) {
        double low = LONE_SHARE * maxRate;
        double high = STABLE_SHARE * maxRate;
        Optional<Kpi> broken = broken(cost, slo, high);
        if (broken.isEmpty()) {
            return new Inside(high, broken);
        }
        Optional<Kpi> alone = broken(cost, slo, low);
        if (alone.isPresent()) {
            return new Inside(0, alone);
        }
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (low + high) / 2;
            Optional<Kpi> there = broken(cost, slo, middle);
            low = there.isEmpty() ? middle : low;
            high = there.isEmpty() ? high : middle;
            broken = there.isEmpty() ? broken : there;
        }
        return new Inside((low + high) / 2, broken);
    }

    private Optional<Kpi> broken(StepCost cost, Slo slo, double rate) {
        Outcome outcome = at(cost, rate, 1);
        return slo.limits().stream()
                .filter(limit -> outcome.excess(limit) > 1)
                .max(Comparator.comparingDouble(outcome::excess))
                .map(Slo.Limit::kpi);
    }

    private double rankCap() {
        return Math.max(1, Math.floor(cap / model.ranks()));
    }

    private BatchQueue.Engine engine(StepCost cost) {
        double kvTokens = Double.isNaN(model.kvTokens()) ? Double.POSITIVE_INFINITY : model.kvTokens() / model.ranks();
        return new BatchQueue.Engine(cost, mix, rankCap(), kvTokens, model.frontEndSeconds());
    }
}
