package dev.kvetch.model.topology;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The replicas that give figures over some span, live or past. It alone says which of them count in a total. */
public record Deployment(List<Replica> replicas) {
    /**
     * What each replica in the scope adds to its figures, by name. A router or a prefill node counts whole only where
     * nothing behind it is watched. A canary's few requests are no traffic, so they count only where there is nothing else.
     */
    public Map<String, Share> shares(Scope scope) {
        List<Replica> members = replicas.stream()
                .filter(replica -> scope.includes(replica.name(), replica.model()))
                .toList();
        Company company = new Company(members);
        Map<String, Share> shares = new HashMap<>();
        members.forEach(replica -> shares.put(replica.name(), company.shareOf(replica)));
        return shares;
    }

    /** The replicas whose requests add up to those of the scope. */
    public List<Replica> counted(Scope scope) {
        Map<String, Share> shares = shares(scope);
        return replicas.stream()
                .filter(replica ->
                        shares.getOrDefault(replica.name(), Share.NONE).countsRequests())
                .toList();
    }

    /** What stands beside a replica, gathered in one pass because a fleet may have thousands. */
    private static final class Company {
        private final Set<String> profiles = new HashSet<>();
        private final Set<String> prefilled = new HashSet<>();
        private final Set<String> decoded = new HashSet<>();

        Company(List<Replica> members) {
            for (Replica member : members) {
                if (!member.canaryOnly()) {
                    profiles.add(member.profile());
                    if (member.role() != Role.ROUTER) {
                        (member.role() == Role.PREFILL ? prefilled : decoded).add(member.model());
                    }
                }
            }
        }

        Share shareOf(Replica replica) {
            if (replica.canaryOnly()) {
                return profiles.isEmpty() ? Share.WHOLE : Share.NONE;
            }
            boolean repeats = !Collections.disjoint(replica.inFrontOf(), profiles);
            return switch (replica.role()) {
                case ROUTER ->
                    repeats || (replica.inFrontOf().isEmpty() && !decoded.isEmpty()) ? Share.ROUTER : Share.WHOLE;
                case PREFILL -> {
                    Share beside = repeats ? Share.PREFILL_IN_PARALLEL : Share.PREFILL;
                    yield decoded.contains(replica.model()) ? beside : Share.WHOLE;
                }
                case DECODE -> prefilled.contains(replica.model()) ? Share.DECODE : Share.WHOLE;
                case BOTH -> repeats ? Share.NONE : Share.WHOLE;
            };
        }
    }
}
