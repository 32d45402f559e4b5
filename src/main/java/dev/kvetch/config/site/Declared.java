package dev.kvetch.config.site;

import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the site or discovery says about a target's place in the deployment. It outranks what its metrics suggest.
 *
 * @param labels under the names of {@link Placement}
 * @param settings its image and flags
 */
public record Declared(Optional<Role> role, Map<String, String> labels, Map<String, String> settings) {
    public static final Declared NOTHING = new Declared(Optional.empty(), Map.of(), Map.of());

    /** With the other's word for whatever this leaves open. */
    public Declared over(Declared other) {
        return new Declared(role.or(other::role), over(labels, other.labels), over(settings, other.settings));
    }

    private static Map<String, String> over(Map<String, String> own, Map<String, String> other) {
        Map<String, String> both = new TreeMap<>(other);
        both.putAll(own);
        return Collections.unmodifiableMap(both);
    }
}
