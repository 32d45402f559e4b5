package dev.kvetch.diagnosis.correlate;

import dev.kvetch.model.cause.Problem;

/** What sources must have in common, besides their cause, to share an incident. */
public sealed interface Group {

    record Alone() implements Group {}

    record Model(String name) implements Group {}

    record Failure(Problem problem) implements Group {}

    static Group ofModel(String model) {
        return model.isEmpty() ? new Alone() : new Model(model);
    }

    /** The advice may name the target, so it is left out. */
    static Group ofFailure(Problem problem) {
        return new Failure(problem.withAdvice(""));
    }
}
