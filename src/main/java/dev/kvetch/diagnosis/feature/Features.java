package dev.kvetch.diagnosis.feature;

import dev.kvetch.model.cause.Fact;
import java.util.Optional;

/** What the rules may look at. */
public interface Features {
    <T> T get(Feature<T> feature);

    /** Why the feature could not be measured. Empty when it could. */
    Optional<Fact> missing(Feature<?> feature);
}
