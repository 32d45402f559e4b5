package dev.kvetch.diagnosis.threshold;

/** Where a sweep's knee lies, and which limit it ran into. */
public final class SweepLimits {
    /** Of the highest throughput. Steps on the plateau differ by less. */
    public static final double NEAR_PEAK_SHARE = 0.92;

    /** The sweep must go this far past a load to show that throughput stopped growing there. */
    public static final double PLATEAU_LOAD_FACTOR = 1.3;

    /** Of requests. With this many failures, throughput says nothing about the curve. */
    public static final double USABLE_STEP_FAILED_SHARE = 0.5;

    /** Of the E2E latency at the lowest load. A user does not notice less. */
    public static final double NEARLY_FREE_FACTOR = 1.1;

    /** The mean queue. A shorter one is only requests that wait for the next step. */
    public static final double QUEUE_REQUESTS = 1;

    /** The mean queue. One request beyond the cap waits about half of the time or more. */
    public static final double BATCH_CAP_QUEUE_REQUESTS = 0.5;

    /** Of the largest batch. Places are refilled a step late, so the mean stays below the cap. */
    public static final double BATCH_CAP_SHARE = 0.85;

    /** Of all waiting. A queue for prefill does not wait for the batch to reach one size. */
    public static final double WAITED_AT_CAP_SHARE = 0.5;

    /** Of the engine's time. With so much going on prefill, more places in the batch would add little. */
    public static final double PREFILL_BOUND_SHARE = 0.75;

    /** Of the pool, as in a live diagnosis. */
    public static final double FULL_KV_SHARE = CauseLimits.FULL_KV_SHARE;

    /** The mean queue. A full cache is no limit until some requests wait for it. */
    public static final double FULL_KV_QUEUE_REQUESTS = 0.2;

    /** Of requests. Fewer failures break the SLO, but do not explain where throughput ends. */
    public static final double FAILING_SHARE = 0.05;

    /** Of the requests in flight. Some are always on the network; more than the rest are held up elsewhere. */
    public static final double IN_ENGINE_SHARE = 0.7;

    /** Allowed on top of that share, since at a low load one request is a large part. */
    public static final double IN_TRANSIT_REQUESTS = 1;

    /** Of the mean TTFT that the client saw. An engine that counts less did not have the requests for the rest. */
    public static final double IN_ENGINE_TTFT_SHARE = 0.5;

    /** Allowed on top of that share, for the network. */
    public static final double IN_TRANSIT_SECONDS = 0.02;

    /** Of the median gap between tokens. Steps that only decode differ by less. */
    public static final double STALLED_GAP_FACTOR = 1.5;

    /** Of the time. Decoding that is bound by memory seldom shows much more. */
    public static final double BUSY_BANDWIDTH_SHARE = 0.7;

    /** At the best step, whatever the percentile. A p95 needs this many. */
    public static final long LEAST_REQUESTS = 20;

    /** Of requests. A limit on the maximum is treated as a p99.9, or no step would be long enough. */
    public static final double SMALLEST_TAIL_SHARE = 0.001;

    /** At the lowest load. Fewer do not show that the SLO is out of reach. */
    public static final int SLO_MISS_REQUESTS = 3;

    /** Of the growth of the mean end-to-end time. When TTFT makes up more, the time went before the first token. */
    public static final double FIRST_TOKEN_SHARE = 0.5;

    /** Significant digits of a rate in a verdict: enough to check the replicas needed by hand. */
    public static final int DIGIT_COUNT = 3;

    /** For a rate that would otherwise read the same as the one required. */
    public static final int CLOSE_DIGIT_COUNT = 5;

    /** Of a replica. Less than this over a whole number is the error of floating point. */
    public static final double ROUNDING_SHARE = 1e-9;

    private SweepLimits() {}
}
