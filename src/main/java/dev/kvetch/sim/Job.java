package dev.kvetch.sim;

import org.jspecify.annotations.Nullable;

/** A request on its way through an engine. Times are simulated seconds. */
public final class Job {
    static final int NO_PREFIX = -1;
    static final int NO_ADAPTER = -1;
    static final String ERROR = "error";
    static final String ABORT = "abort";

    /** When its user sent it. */
    final double sent;

    final int prefix;
    final int prefixTokens;
    final int promptTokens;
    final int outputTokens;

    /** Whether its answer ends because of a cap, and not by itself. */
    final boolean capped;

    Client client;
    int adapter = NO_ADAPTER;

    /** When it reached the API server of the replica where it is. */
    double arrived;

    /** When the API server passed it on to a scheduler. */
    double queued;

    /** Whether its blocks are kept, when it ends, for a decode engine to fetch. */
    boolean handsOver;

    /** Its prompt's blocks on a prefill engine, until their transfer begins. */
    @Nullable
    KvLease lease;

    KvLink.@Nullable Transfer transfer;

    /** The tokens of its prompt that came over the link. */
    int fetched;

    /** Whether the scheduler last passed over it, for want of its KV or of a slot for its adapter. */
    boolean deferred;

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

    Job(Client client, double sent, int prefix, int prefixTokens, int promptTokens, int outputTokens, boolean capped) {
        this.client = client;
        this.sent = sent;
        this.arrived = sent;
        this.queued = sent;
        this.prefix = prefix;
        this.prefixTokens = prefixTokens;
        this.promptTokens = promptTokens;
        this.outputTokens = outputTokens;
        this.capped = capped;
    }

    /** The same request with a limit of one token, for a prefill replica. */
    Job promptOnly(Client proxy) {
        Job prompt = new Job(proxy, sent, prefix, prefixTokens, promptTokens, 1, true);
        prompt.adapter = adapter;
        prompt.handsOver = true;
        return prompt;
    }

    void end(String reason, double time) {
        finishReason = reason;
        client.ended(this, time);
    }

    boolean failed() {
        return finishReason.equals(ERROR) || finishReason.equals(ABORT);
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
