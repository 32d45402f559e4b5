package dev.kvetch.sim;

/** A request on its way through an engine. Times are simulated seconds. */
public final class Job {
    static final int NO_PREFIX = -1;

    final double arrived;
    final int prefix;
    final int prefixTokens;
    final int promptTokens;
    final int outputTokens;

    /** Whether its answer ends because of a cap, and not by itself. */
    final boolean capped;

    /** Tokens whose KV is in the pool. A preemption sets it back to 0. */
    int computed;

    /** How many of those belong to a prefix that other requests use too. */
    int shared;

    /** What the cache held of its prompt when it first began. */
    int cached;

    boolean preempted;
    int scheduled;
    int generated;
    double firstScheduled = Double.NaN;
    double firstToken;
    double lastToken;
    boolean abandoned;

    /** Empty while it runs. */
    String finishReason = "";

    Job(double arrived, int prefix, int prefixTokens, int promptTokens, int outputTokens, boolean capped) {
        this.arrived = arrived;
        this.prefix = prefix;
        this.prefixTokens = prefixTokens;
        this.promptTokens = promptTokens;
        this.outputTokens = outputTokens;
        this.capped = capped;
    }

    /** One while it decodes; more while it has a prompt, or a preempted answer, to prefill. */
    int uncomputed() {
        return promptTokens + generated - computed;
    }

    EngineState.Request engineState() {
        return new EngineState.Request(promptTokens, shared, computed, generated, preempted);
    }

    boolean decoding() {
        return uncomputed() == 1 && generated > 0;
    }
}
