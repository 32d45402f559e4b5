package dev.kvetch.diagnosis.forecast;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Limits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Puts a pool's capacity into the advice for one of its replicas. */
final class CapacityAdvice {
    /** Their remedy takes the replica out of service. */
    private static final Set<Cause> DRAINED = EnumSet.of(Cause.SLOW_DEVICE, Cause.STALL, Cause.KV_LEAK);

    private static final Advice SHED_LOAD = new Advice.Mitigate(Cause.LOAD);

    private CapacityAdvice() {}

    static boolean bearsOn(Explanation why) {
        return takesItOut(why) || why.actions().contains(SHED_LOAD);
    }

    /** @param sharing all the pools that take the replica's kind of requests, with its own first */
    static Explanation advised(Explanation why, String replica, List<Pool> sharing) {
        Pool own = sharing.get(0);
        if (own.unread() > 0 || why.actions().isEmpty()) {
            return why;
        }
        List<Advice> actions = new ArrayList<>(why.actions());
        actions.replaceAll(advice -> advice.equals(SHED_LOAD) ? moreReplicas(own, own.rate()) : advice);
        if (takesItOut(why)) {
            Advice.Drain drain = drain(replica, sharing);
            actions.add(DRAINED.contains(why.cause()) ? 1 : actions.size(), drain);
            // A slow replica serves its users better than none.
            actions.replaceAll(advice -> drain.others() == 0 ? advice.withoutDraining() : advice);
        }
        return why.withActions(List.copyOf(actions));
    }

    /** The general advice stands where the model does not know, or finds that the replicas should suffice, as they may once a fault is mended. */
    static Advice moreReplicas(Pool pool, double rate) {
        int needed = Limits.replicas(rate, pool.sloRate()).orElse(0);
        int more = needed - pool.replicas();
        return more > 0 && needed > 0 && pool.unread() == 0
                ? new Advice.AddReplicas(more, needed, needed * pool.sloRate(), pool.capUnknown())
                : SHED_LOAD;
    }

    private static boolean takesItOut(Explanation why) {
        return DRAINED.contains(why.cause())
                || why.also().filter(DRAINED::contains).isPresent();
    }

    private static Advice.Drain drain(String replica, List<Pool> sharing) {
        int others = 0;
        double rate = 0;
        double low = 0;

        double high = 0;
        for (Pool pool : sharing) {
            int sound = (int) pool.members().keySet().stream()
                    .filter(name -> !name.equals(replica) && !pool.faulty().contains(name))
                    .count();
            rate += pool.members().isEmpty() ? 0 : pool.rate();
            if (sound > 0) {
                Estimate theirs = pool.limits().sloRate().times(sound);
                others += sound;
                low += theirs.low();

                high += theirs.high();
            }
        }
        return new Advice.Drain(others, rate, low, high);
    }
}
