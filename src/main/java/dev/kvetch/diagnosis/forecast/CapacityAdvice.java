package dev.kvetch.diagnosis.forecast;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.PoolFit;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Puts a pool's capacity into the advice for one of its replicas. */
final class CapacityAdvice implements UnaryOperator<Explanation> {
    /** Their remedy takes the replica out of service. */
    private static final Set<Cause> DRAINED = EnumSet.of(Cause.SLOW_DEVICE, Cause.STALL, Cause.KV_LEAK);

    private static final Advice SHED_LOAD = new Advice.Mitigate(Cause.LOAD);

    /** An incident keeps one of these for each of its replicas, so it holds no list of a pool's members. */
    private record Share(PoolFit fit, int replicas, int unread, double rate, int sound) {
        static Share of(Pool pool, String replica) {
            return new Share(
                    pool.fit(),
                    pool.replicas(),
                    pool.unread(),
                    pool.members().isEmpty() ? 0 : pool.rate(),
                    pool.soundBesides(replica));
        }
    }

    private final List<Share> sharing;

    /** @param pools all that take the replica's kind of requests, with its own first */
    CapacityAdvice(String replica, List<Pool> pools) {
        this.sharing = pools.stream().map(pool -> Share.of(pool, replica)).toList();
    }

    static boolean bearsOn(Explanation why) {
        return takesItOut(why) || why.actions().contains(SHED_LOAD);
    }

    @Override
    public Explanation apply(Explanation why) {
        Share own = sharing.get(0);
        if (own.unread() > 0 || why.actions().isEmpty()) {
            return why;
        }
        List<Advice> actions = new ArrayList<>(why.actions());
        actions.replaceAll(advice -> advice.equals(SHED_LOAD) ? moreReplicas(own, own.rate()) : advice);
        if (takesItOut(why)) {
            Advice.Drain drain = drain();
            actions.add(DRAINED.contains(why.cause()) ? 1 : actions.size(), drain);
            // A slow replica serves its users better than none.
            actions.replaceAll(advice -> drain.others() == 0 ? advice.withoutDraining() : advice);
        }
        return why.withActions(List.copyOf(actions));
    }

    static Advice moreReplicas(Pool pool, double rate) {
        return moreReplicas(Share.of(pool, ""), rate);
    }

    /** The general advice stands where the model does not know, or finds that the replicas should suffice, as they may once a fault is mended. */
    private static Advice moreReplicas(Share pool, double rate) {
        PoolFit.BestGuess guess = pool.fit().bestGuess();
        int needed = Limits.replicas(rate, guess.sloRate()).orElse(0);
        int more = needed - pool.replicas();
        return more > 0 && needed > 0 && pool.unread() == 0
                ? new Advice.AddReplicas(more, needed, needed * guess.sloRate(), guess.capUnknown())
                : SHED_LOAD;
    }

    private static boolean takesItOut(Explanation why) {
        return DRAINED.contains(why.cause())
                || why.also().filter(DRAINED::contains).isPresent();
    }

    private Advice.Drain drain() {
        int others = 0;
        double rate = 0;
        double low = 0;
        double high = 0;
        for (Share pool : sharing) {
            rate += pool.rate();
            if (pool.sound() > 0) {
                Estimate theirs = pool.fit().get().limits().sloRate().times(pool.sound());
                others += pool.sound();
                low += theirs.low();
                high += theirs.high();
            }
        }
        return new Advice.Drain(others, rate, low, high);
    }
}
