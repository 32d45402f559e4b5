package dev.kvetch.diagnosis.correlate;

import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.topology.Role;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/** Adds up the requests that an incident's sources hurt. A request passes a router and a node of each role, and counts once. */
final class CostTally {
    private record Running(Role role, Cost cost) {}

    private final Map<String, Running> running = new HashMap<>();
    private final Map<Role, Cost> settled = new EnumMap<>(Role.class);

    void count(Member member) {
        running.merge(
                member.source(),
                new Running(member.role(), member.assessment().cost()),
                (before, now) -> new Running(now.role(), now.cost().max(before.cost())));
    }

    /** The source has recovered, so its next count starts from zero. */
    void settle(String source) {
        Running last = running.remove(source);
        if (last != null) {
            settled.merge(last.role(), last.cost(), Cost::plus);
        }
    }

    Cost total() {
        Map<Role, Cost> byRole = new EnumMap<>(settled);
        running.values().forEach(one -> byRole.merge(one.role(), one.cost(), Cost::plus));
        return byRole.values().stream().reduce(Cost.NONE, Cost::max);
    }
}
