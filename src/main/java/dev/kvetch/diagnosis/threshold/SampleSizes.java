package dev.kvetch.diagnosis.threshold;

/** How many observations a figure must rest on. */
public final class SampleSizes {
    /** One slow request among fewer is no percentile. */
    public static final int PERCENTILE_REQUESTS = 3;

    /** The mean length of fewer requests is mostly chance. */
    public static final int LENGTH_REQUESTS = 3;

    /** With fewer, one request that misses the cache decides what is typical. */
    public static final int PREFILL_REQUESTS = 5;

    /** A baseline needs this many to say what a request is like. */
    public static final int BASELINE_REQUESTS = 10;

    /** Enough for a share of slow requests to be told from chance. */
    public static final int TTFT_MEAN_REQUESTS = 12;

    /** The span for an SLO percentile grows until it holds this many, so that a tail exists. */
    public static final int SLO_REQUESTS = 15;

    /** With fewer, one request is more than 5%, and a share or "a few" cannot be told. */
    public static final int SHARE_REQUESTS = 20;

    /** Fewer gaps between tokens may all come from one or two steps. */
    public static final int STEP_TIME_GAPS = 50;

    /** With less output, one prompt decides the ratio of prompt to output tokens. */
    public static final int PROMPT_PER_OUTPUT_GAPS = 100;

    /** From here on, the mean gap between tokens is steady enough to alarm on. */
    public static final int STEADY_GAPS = 150;

    /** Where requests are not counted, this much output stands in for ten of them. */
    public static final int BASELINE_GAPS = 400;

    /** A median of fewer does not discount an outlier. */
    public static final int MEDIAN_SCRAPES = 3;

    /** With fewer, the histogram gives a better median prompt than the scrapes' means do. */
    public static final int MEDIAN_PROMPT_SCRAPES = 4;

    /** Fewer points can lie on a line by chance. */
    public static final int TREND_SCRAPES = 4;

    /** Fewer blocks of the baseline give no usable spread. */
    public static final int SPREAD_BLOCKS = 4;

    /** Where requests are not counted, this much output counts as one. It sets only the allowance for chance. */
    public static final int TYPICAL_ANSWER_TOKENS = 50;

    /** The hit rate of fewer requests swings by as much as a fault would move it. */
    public static final int DRIFT_REQUESTS = 30;

    private SampleSizes() {}
}
