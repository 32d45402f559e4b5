package dev.kvetch.diagnosis.threshold;

/** When a KPI has moved enough to be shown as evidence, and how its onset is found. */
public final class ChainLimits {
    /** The rule has already tested the root, so a small rise is enough to show it. */
    public static final double ROOT_RISE_FACTOR = 1.15;

    /** A KPI that rose by less may only have wandered. */
    public static final double RISE_FACTOR = 1.3;

    /** The KPIs that are worse when lower are steadier, so a smaller move counts. */
    public static final double FALL_SHARE = 0.85;

    /** Of the pool. A nearly empty cache can double and mean nothing. */
    public static final double KV_RISE_SHARE = 0.15;

    /** Of the time. Bandwidth starts near its ceiling, and has no room to rise by a factor. */
    public static final double BANDWIDTH_RISE_SHARE = 0.05;

    /** Of the way to the new level. It is past the noise, and early in a gradual rise. */
    public static final double ONSET_SHARE = 0.25;

    /** Of the same way. A frame counts no more than this, so that neither one spike nor one empty second decides. */
    public static final double ONSET_VOTE_SHARE = 0.25;

    /** GPU values this old can put the links in the wrong order. */
    public static final double STALE_GPU_SECONDS = 10;

    /** Of one core. An API server that is nearly idle can double its use and mean nothing. */
    public static final double CPU_RISE_SHARE = 0.25;

    /** More would bury the cause. */
    public static final int NAMED_SETTINGS_COUNT = 2;

    /** An operator can try two guesses. The rest are listed as not checked. */
    public static final int CANDIDATES_COUNT = 2;

    private ChainLimits() {}
}
