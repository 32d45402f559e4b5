package dev.kvetch.ui.screen.fleet;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.present.wording.HeadroomWording;
import java.util.Comparator;
import java.util.List;

/**
 * The headroom in one row of the Fleet table.
 *
 * @param figure the share by which the load can grow, or NaN
 */
record FleetHeadroom(String text, double figure) {
    private static final FleetHeadroom NONE = new FleetHeadroom("–", Double.NaN);

    static FleetHeadroom of(ReplicaStatus replica, List<Pool> pools) {
        return pools.stream()
                .filter(pool -> pool.members().containsKey(replica.name()))
                .findFirst()
                .map(pool -> of(pool.headroom(replica.name()), pool.capUnknown()))
                .orElse(NONE)
                .unless(replica.health().abnormal());
    }

    /** Of a model, which has as much as its tightest pool. */
    static FleetHeadroom of(List<Pool> pools) {
        return pools.stream()
                .min(Comparator.comparingDouble(Pool::sureHeadroom))
                .map(pool -> of(pool.headroom(), pool.capUnknown()))
                .orElse(NONE);
    }

    private static FleetHeadroom of(Estimate headroom, boolean capUnknown) {
        boolean floor = capUnknown && headroom.value() >= 0;
        double sure = headroom.low() > 0 ? headroom.low() : Double.NaN;
        return new FleetHeadroom(HeadroomWording.figure(headroom, capUnknown), floor ? sure : headroom.value());
    }

    /** The room that the usual requests would leave says nothing of replicas that are in trouble all the same. */
    FleetHeadroom unless(boolean inTrouble) {
        return inTrouble && figure >= 0 ? NONE : this;
    }

    Health health() {
        if (Double.isNaN(figure)) {
            return Health.UNKNOWN;
        }
        return figure < 0 ? Health.WARNING : Health.FINE;
    }
}
