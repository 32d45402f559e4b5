package dev.kvetch.diagnosis.threshold;

/** When the summary of a replica that is not diagnosed looks unhealthy. No SLO or baseline is known for it. */
public final class SummaryLimits {
    /** Of requests. Bad requests from clients stay below this. */
    public static final double FAILING_SHARE = 0.05;

    /** A single waiting request may only have arrived between two steps. */
    public static final double QUEUE_REQUESTS = 2;

    /** Of the pool, as in a live diagnosis. */
    public static final double FULL_KV_SHARE = CauseLimits.FULL_KV_SHARE;

    /** A mean this high usually puts the p95 past a chat service's limit. */
    public static final double MEAN_TTFT_SECONDS = 0.5;

    /** The same holds for the gaps between tokens. */
    public static final double MEAN_ITL_SECONDS = 0.06;

    /** Long enough for a restarted replica to be read in full, and for its incident to run its course. */
    public static final double RESTART_SECONDS = 120;

    /** Two summaries in a row. One without tokens may have fallen in a long prefill. */
    public static final double STALL_SECONDS = 20;

    /** Enough to be read in full, but not to displace a replica that is clearly unhealthy. */
    public static final double POSSIBLE_STALL_SCORE = 3;

    /** All other scores are squeezed below this, in their order. */
    public static final double HIGHEST_OTHER_SCORE = 20;

    /** More than twice any other score, which is what it takes to displace a replica that is read in full. */
    public static final double STALL_SCORE = 2 * HIGHEST_OTHER_SCORE + 1;

    private SummaryLimits() {}
}
