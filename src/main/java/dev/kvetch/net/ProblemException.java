package dev.kvetch.net;

import dev.kvetch.model.cause.Problem;
import java.io.IOException;

/** An I/O failure that already has its {@link Problem}. */
public final class ProblemException extends IOException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;

    public ProblemException(Problem problem) {
        super(problem.message());
        this.problem = problem;
    }

    public Problem problem() {
        return problem;
    }
}
