package dev.kvetch.model.capacity;

import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * A what-if about one pool. What is left out stays as it was seen.
 *
 * @param rate requests a second, at all the replicas together
 * @param hitRate the share of the prompt tokens that hit the prefix cache
 */
public record Question(
        OptionalDouble rate,
        OptionalDouble promptTokens,
        OptionalDouble outputTokens,
        OptionalDouble hitRate,
        OptionalInt replicas,
        OptionalInt maxBatch) {
    public static final Question AS_SEEN = new Question(
            OptionalDouble.empty(),
            OptionalDouble.empty(),
            OptionalDouble.empty(),
            OptionalDouble.empty(),
            OptionalInt.empty(),
            OptionalInt.empty());
}
