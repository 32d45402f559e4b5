package dev.kvetch.diagnosis.feature;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Quantity;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** A named measurement of one replica. It is worked out when a rule first asks for it. */
public final class Feature<T> {
    private final String name;
    final Function<ReplicaFeatures, T> measure;
    final BiFunction<ReplicaFeatures, T, Optional<Fact>> whyMissing;

    private Feature(
            String name,
            Function<ReplicaFeatures, T> measure,
            BiFunction<ReplicaFeatures, T, Optional<Fact>> whyMissing) {
        this.name = name;
        this.measure = measure;
        this.whyMissing = whyMissing;
    }

    /** One that always has a value. */
    static <T> Feature<T> of(String name, Function<ReplicaFeatures, T> measure) {
        return new Feature<>(name, measure, (replica, value) -> Optional.empty());
    }

    /** It is missing when there is no baseline, or when either side has no figure. */
    static Feature<Shift> shift(String name, Quantity reported, Function<ReplicaFeatures, Shift> measure) {
        return of(name, measure)
                .missingWhen((replica, shift) -> !shift.known(), replica -> replica.whyUnknown(reported));
    }

    static Feature<Fact.Level> level(String name, Function<ReplicaFeatures, Fact.Level> measure) {
        return new Feature<>(
                name,
                measure,
                (replica, level) -> Double.isNaN(level.value())
                        ? Optional.of(new Fact.Missing(level.quantity()))
                        : Optional.empty());
    }

    Feature<T> missingWhen(BiPredicate<ReplicaFeatures, T> missing, Function<ReplicaFeatures, Fact> why) {
        return new Feature<>(
                name,
                measure,
                (replica, value) -> missing.test(replica, value)
                        ? Optional.of(why.apply(replica))
                        : whyMissing.apply(replica, value));
    }

    @Override
    public String toString() {
        return name;
    }
}
