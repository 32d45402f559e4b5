package dev.kvetch.diagnosis.threshold;

import java.util.List;

/** When a rising load is worth a warning. */
public final class KneeLimits {
    /** A quick rise shows in the shortest span, and the rise of a morning needs the longest. */
    public static final List<Long> TREND_MILLIS = List.of(180_000L, 600_000L, 2_400_000L);

    /** The trend is looked at thousands of times a day, so it must be far beyond chance. */
    public static final double RISING_SIGMAS = 4;

    /** Of the span that the trend was seen in. A line is not believed for longer. */
    public static final double HORIZON_SHARE = 0.5;

    /** Of the most that fits inside the SLO. Most rises end well before they come this near. */
    public static final double NEAR_SHARE = 0.7;

    /** How long the warning stands after the load last was rising, so that the luck of a few requests does not end it. */
    public static final long HOLD_MILLIS = 60_000;

    /** A pool's trend and advice are worked out this often. */
    public static final long JUDGED_EVERY_MILLIS = 5000;

    /** The headroom that screens show stands this long, so that it can be read. */
    public static final long SHOWN_MILLIS = 10_000;

    /** How bad a forecast counts as, of a symptom that is just past its limit. Anything that users feel is worse. */
    public static final double FORECAST_EXCESS_SHARE = 0.5;

    /** Of the trend's span. The rates that the warning quotes are those of its first and its last part. */
    public static final double QUOTED_SHARE = 0.33;

    private KneeLimits() {}
}
