package dev.kvetch.diagnosis.threshold;

/** What chance alone does to a figure. A log is a standard deviation of its natural logarithm, so 0.1 is about 10%. */
public final class Noise {
    /** Many figures are tested at every scrape, so two sigmas would fire all the time. */
    public static final double SIGNIFICANT_SIGMAS = 3;

    /** Taken off a rise before causes are ranked, so that a noisy figure does not outweigh a sure one. */
    public static final double RANKING_SIGMAS = 2;

    /** Stricter than for a cause, since it opens an incident on a replica that meets its SLO. */
    public static final double SLOW_SHARE_SIGMAS = 3.5;

    /** Successive values of a gauge are correlated, so the slope's error is understated. */
    public static final double TREND_SIGMAS = 6;

    /** Added to the baseline's slow and to its fast requests, so that a share of zero has some error (Agresti-Coull). */
    public static final double PRIOR_REQUESTS = 2;

    /** Traffic at any hour differs this much from a server's lifetime average, for no bad reason. */
    public static final double DAILY_TRAFFIC_LOG = 0.3;

    /** The spread of one request's length. That of a mean shrinks with the root of the count. */
    public static final double REQUEST_LENGTH_LOG = 0.5;

    /** Prompts are counted in lumps and output evenly, so their ratio wanders. */
    public static final double PROMPT_PER_OUTPUT_LOG = 0.2;

    /** The time per token rests on hundreds of gaps, and is steady. */
    public static final double TOKEN_TIME_LOG = 0.05;

    /** Where each request gives one figure for all its tokens, the count of tokens overstates the evidence. */
    public static final double LATE_TOKEN_TIME_LOG = 0.25;

    /** The error of the step-time model against a baseline that was learnt. */
    public static final double STEP_TIME_LOG = 0.06;

    /** Lifetime counters and peers ran other work, so the model fits them less well. */
    public static final double INFERRED_STEP_TIME_LOG = 0.1;

    /** Step times that are recorded as requests end lag behind the work that they are set against. */
    public static final double LATE_STEP_TIME_LOG = 0.15;

    private Noise() {}
}
