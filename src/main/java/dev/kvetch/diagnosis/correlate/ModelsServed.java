package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Which model each replica serves. It remembers those that have left for as long as a change to them can be listed. */
final class ModelsServed {
    private final NavigableMap<String, Replica> byName = new TreeMap<>();
    private final Map<String, Long> left = new HashMap<>();

    /** Returns whether its model is news. */
    boolean answered(Subject subject) {
        left.remove(subject.name());
        Replica known = byName.get(subject.name());
        if (known != null && known.model().equals(subject.model())) {
            return false;
        }
        byName.put(subject.name(), subject.replica());
        return true;
    }

    void retain(Predicate<String> watched, long now) {
        byName.keySet().stream().filter(watched.negate()).forEach(name -> left.putIfAbsent(name, now));
        left.entrySet().removeIf(gone -> {
            boolean forgotten = now - gone.getValue() > FleetLimits.CHANGE_BEFORE_MILLIS;
            if (forgotten) {
                byName.remove(gone.getKey());
            }
            return forgotten;
        });
    }

    boolean knows(String name) {
        return !named(name).isEmpty();
    }

    /** A router that names no model may stand before any. One that has never answered serves none. */
    boolean sharesModel(String name, Replica own) {
        for (Replica other : named(name)) {
            if (other.model().equals(own.model()) || routesAny(own) || routesAny(other)) {
                return true;
            }
        }
        return false;
    }

    private static boolean routesAny(Replica replica) {
        return replica.role() == Role.ROUTER && replica.model().isEmpty();
    }

    /** The replicas of a target that has several are called "target/model". */
    private Collection<Replica> named(String name) {
        Replica own = byName.get(name);
        return own != null
                ? List.of(own)
                : byName.subMap(name + '/', name + '/' + Character.MAX_VALUE).values();
    }
}
