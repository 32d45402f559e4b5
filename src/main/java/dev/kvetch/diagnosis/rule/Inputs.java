package dev.kvetch.diagnosis.rule;

import dev.kvetch.diagnosis.feature.Feature;
import java.util.List;
import java.util.Set;

/**
 * The features that a rule may read.
 *
 * @param needed if one is missing, the rule is not run and its cause is not checked
 * @param wanted the rule itself deals with their absence
 */
record Inputs(List<Feature<?>> needed, Set<Feature<?>> wanted) {
    static Inputs needs(Feature<?>... features) {
        return new Inputs(List.of(features), Set.of());
    }

    Inputs wants(Feature<?>... features) {
        return new Inputs(needed, Set.of(features));
    }

    boolean declares(Feature<?> feature) {
        return wanted.contains(feature) || needed.contains(feature);
    }
}
