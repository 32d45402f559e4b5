package dev.kvetch.sim;

/** A prompt's KV blocks, which the engine that computed them keeps until a decode engine has fetched them. */
final class KvLease {
    /** vLLM's {@code kv_lease_duration}. */
    private static final double SECONDS = 30;

    /** The finished request that holds the blocks. */
    final Job holder;

    double expires;
    double fetched = Double.POSITIVE_INFINITY;

    KvLease(Job holder, double time) {
        this.holder = holder;
        this.expires = time + SECONDS;
    }
}
