package dev.kvetch.diagnosis.threshold;

/** The spans over which figures are taken. */
public final class Windows {
    /** A large change shows within this span, so it stands for the present. */
    public static final int SHORT_SECONDS = 10;

    /** For rare events and for comparing replicas, where the short span holds too few requests. */
    public static final int MEDIUM_SECONDS = 20;

    /** It takes the short span's place when that holds too few observations. */
    public static final int LONG_SECONDS = 30;

    /** A small change needs this many seconds of requests to stand out from chance. */
    public static final int SMALL_CHANGE_SECONDS = 40;

    /** Even with little traffic, older requests say nothing about the present. */
    public static final int LONGEST_SECONDS = 60;

    /** The least over which a gauge's mean is more than one or two samples. */
    public static final int INSTANT_SECONDS = 5;

    /** Long enough for a slope or a median over scrapes, and short enough to follow a fault's start. */
    public static final int TREND_SECONDS = 15;

    /** A GPU exporter may refresh only every 30 s, and a trend needs several values. */
    public static final int MEMORY_TREND_SECONDS = 90;

    /** Scrapes jitter, so a span of 10 s is taken as the frames that end within 9.5 s. */
    public static final double JITTER_SECONDS = 0.5;

    /** A little more than the longest duration that is measured, that of a critical queue. */
    public static final long KEPT_MILLIS = 310_000;

    /** A little more than the longest span that is added up. Older frames only date things. */
    public static final long KEPT_IN_FULL_MILLIS = 65_000;

    /** Older frames are merged to about 15 s each, which saves memory and still dates an onset. */
    public static final long MERGED_MILLIS = 14_000;

    /** The step that spans an outage is counted up to a scrape or two after its end. */
    public static final long AFTER_OUTAGE_MILLIS = 2_000;

    /** Requests that piled up during a stall are counted over a few seconds after it. */
    public static final int BURST_AFTER_OUTAGE_SECONDS = 5;

    /** Each end of an outage is known only to the nearest scrape. */
    public static final int OUTAGE_UNCERTAINTY_SCRAPES = 2;

    /** The DCGM exporter refreshes every 30 s by default. This stands in when the age of its values is unknown. */
    public static final long GPU_REFRESH_MILLIS = 35_000;

    /** A root can move this long before users feel it, as when the KV cache has to fill first. */
    public static final long ONSET_LOOK_BACK_MILLIS = 40_000;

    private Windows() {}
}
