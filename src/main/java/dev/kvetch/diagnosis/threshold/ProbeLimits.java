package dev.kvetch.diagnosis.threshold;

/** When a run of probes shows a fault. */
public final class ProbeLimits {
    /** On each side. With fewer, one slow request decides the median. */
    public static final int LEAST_REQUESTS = 3;

    /** Of all pairs of requests, those in which the suspect is slower. Below this the two sides overlap. */
    public static final double SEPARATED_SHARE = 0.9;

    /** For each request. A shorter stream can look buffered, or not, by chance. */
    public static final int BUFFERING_GAPS = 7;

    /** A healthy gateway may add this much to TTFT for its own work and the extra hop. */
    public static final double GATEWAY_DELAY_SECONDS = 0.05;

    /** Of the replica's TTFT. A slow replica also varies more from one request to the next. */
    public static final double GATEWAY_DELAY_SHARE = 0.25;

    /** A smaller difference is timing noise. */
    public static final double MEASURABLE_DELAY_SECONDS = 0.001;

    /** Of the peer's TPOT. Healthy peers differ by less through the sizes of their batches. */
    public static final double SLOWER_TPOT_FACTOR = 1.3;

    /** Of the peer's TTFT, which varies more than TPOT because it includes the queue. */
    public static final double SLOWER_TTFT_FACTOR = 1.5;

    /** Slow steps delay the first token too, so TTFT is blamed only when it is this much worse than TPOT. */
    public static final double TTFT_OVER_TPOT_FACTOR = 3;

    /** Of the cold TTFT. A hit skips most of the prefill, and noise alone saves less. */
    public static final double WARM_TTFT_SHARE = 0.7;

    /** Of all pairs of requests, those in which the cold one is slower. Finding no fault needs less proof. */
    public static final double WARM_SEPARATED_SHARE = 0.75;

    /** Of TPOT. A prefill that takes only a few steps leaves a hit too little to save. */
    public static final double VISIBLE_PREFILL_FACTOR = 4;

    /** From the fastest warm TTFT to the slowest. A wider spread means a queue, which can hide a hit. */
    public static final double STEADY_TTFT_FACTOR = 1.5;

    /** A reader notices a gap of this length. */
    public static final double FREEZE_SECONDS = 0.4;

    /** Of the p99 gap without the huge prompt, so that an ordinary long gap is not blamed on it. */
    public static final double FREEZE_FACTOR = 3;

    /** Of the huge prompt's TTFT. Prefill in two or more chunks would give shorter gaps. */
    public static final double UNCHUNKED_PREFILL_SHARE = 0.6;

    private ProbeLimits() {}

    /** Probes that keep a replica busy for longer are a load like any other, and it is judged again. */
    public static final long OWN_LOAD_MILLIS = 120_000;

    /** The requests that waited behind the probes are counted only when they end. */
    public static final long OWN_LOAD_AFTER_MILLIS = 5_000;
}
