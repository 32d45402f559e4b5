package dev.kvetch.ui.widget;

import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Role;
import java.util.List;

/** Counts what is watched. A router serves no request itself, so it is never counted as a replica. */
public record Census(List<ReplicaStatus> replicas, List<ReplicaStatus> routers) {
    public static Census of(List<ReplicaStatus> all) {
        return new Census(
                all.stream().filter(one -> !isRouter(one) && !one.isProxy()).toList(),
                all.stream().filter(Census::isRouter).toList());
    }

    public static boolean isRouter(ReplicaStatus one) {
        return one.placement().role() == Role.ROUTER;
    }

    /** Such as "4 replicas and 1 router". */
    public String words() {
        if (routers.isEmpty()) {
            return Text.count(replicas.size(), "replica");
        }
        return (replicas.isEmpty() ? "" : Text.count(replicas.size(), "replica") + " and ")
                + Text.count(routers.size(), "router");
    }

    /** Such as "3 of 4 replicas · 1 router", of those that give figures now. */
    public String reporting() {
        return reporting(replicas) + " of " + Text.count(replicas.size(), "replica")
                + (routers.isEmpty() ? "" : " · " + routersReporting());
    }

    /** The same in little room. Empty while all report. */
    public String shortfall() {
        if (reporting(replicas) < replicas.size()) {
            return reporting(replicas) + " of " + replicas.size();
        }
        return reporting(routers) < routers.size() ? routersReporting() : "";
    }

    private String routersReporting() {
        return (reporting(routers) < routers.size() ? reporting(routers) + " of " : "")
                + Text.count(routers.size(), "router");
    }

    private static long reporting(List<ReplicaStatus> some) {
        return some.stream()
                .filter(one -> one.problem().isEmpty() && !one.engineName().isEmpty() && !one.isStale())
                .count();
    }
}
