package dev.kvetch.diagnosis.threshold;

/** How a baseline is learnt and kept. */
public final class Learning {
    /** A fault shows its first symptom up to this long after it begins, so newer frames are not learnt yet. */
    public static final long PROBATION_MILLIS = 20_000;

    /** Five scrapes, less jitter. The spread between such blocks shows how much a figure wanders. */
    public static final double BLOCK_SECONDS = 4.5;

    /** A shorter time of health has too few blocks to show a spread. */
    public static final double SHORTEST_SECONDS = 20;

    /** Long enough to average over bursts, and short enough to follow the time of day. */
    public static final double LONGEST_SECONDS = 1800;

    /** A baseline is copied for the week only once it has about its full length. */
    public static final double COMPLETE_SHARE = 0.95;

    /** Enough for a spread. Older blocks are needed only for their sum, and are merged. */
    public static final int KEPT_BLOCKS = 48;

    /** About a minute is merged at once, so the baseline's old end moves in steps of that size. */
    public static final int MERGED_BLOCKS = 12;

    /** Once much is known, one more block changes little, and adding all of them up costs time. */
    public static final int RELEARN_EVERY_BLOCKS = 4;

    /** Lifetime counters only bridge the time until health is seen, and must not hold an alarm for ever. */
    public static final long LIFETIME_TRUSTED_MILLIS = 600_000;

    /** Copies that are closer than this overlap, or show the same traffic. */
    public static final long COPY_EVERY_MILLIS = 3_600_000;

    /** A week holds every kind of day. */
    public static final long COPIES_KEPT_MILLIS = 7 * 24 * 3_600_000L;

    /** Enough to meet every time of day. A copy of each hour would cost a thousand replicas half a gigabyte. */
    public static final int KEPT_COPIES = 48;

    /** Against a copy with a much smaller batch, more traffic would look like drift. */
    public static final double COMPARABLE_BATCH_FACTOR = 1.5;

    /** The slowdown at which a device counts as slow. It must not be learnt a little at a time. */
    public static final double STEP_DRIFT_FACTOR = 1.25;

    /** Below the slowdown that alarms, so that the older baseline is in force before that is reached. */
    public static final double TTFT_DRIFT_FACTOR = 1.5;

    /** The part of a step that grows with the batch, until that is learnt. On a GPU it is usually less. */
    public static final double BATCH_SHARE = 0.3;

    /** Whatever the fit says, this part of a step goes to reading contexts, and grows with them. */
    public static final double CONTEXT_SHARE = BATCH_SHARE / 3;

    /** Of the step time that the work should need. It is half of what counts as a slow device, so that the way there is not learnt. */
    public static final double STEP_CREEP_FACTOR = 1.12;

    /** A drift that has done no harm for the baseline's whole length is the new normal. */
    public static final long DRIFT_WAIT_MILLIS = 1_800_000;

    private Learning() {}
}
