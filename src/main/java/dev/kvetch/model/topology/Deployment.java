package dev.kvetch.model.topology;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The replicas that give figures over some span, live or past. It alone says which of them count in a total. */
public record Deployment(List<Replica> replicas) {
    /**
     * The replicas whose figures add up to those of the scope. A request counts once, so a front end is left out
     * beside its workers. A canary's few requests are no traffic, so they count only where there is nothing else.
     */
    public List<Replica> counted(Scope scope) {
        Set<String> profiles = replicas.stream().map(Replica::profile).collect(Collectors.toSet());
        return replicas.stream()
                .filter(replica -> scope.includes(replica.name(), replica.model()))
                .filter(replica -> scope.kind() == Scope.Kind.REPLICA
                        || (Collections.disjoint(replica.inFrontOf(), profiles)
                                && (profiles.size() == 1 || !replica.canaryOnly())))
                .toList();
    }

    public Set<String> countedNames(Scope scope) {
        return counted(scope).stream().map(Replica::name).collect(Collectors.toSet());
    }
}
