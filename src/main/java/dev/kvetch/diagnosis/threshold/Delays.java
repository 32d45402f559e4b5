package dev.kvetch.diagnosis.threshold;

/** How long something must hold before a verdict is given or changed. Half a second is taken off some, for jitter. */
public final class Delays {
    /** A cause must lead for three scrapes, so that one odd scrape opens nothing. */
    public static final long OPEN_MILLIS = 2_500;

    /** A faint cause, or none, waits for the evidence of a root, which takes longer to gather. */
    public static final long WEAK_EVIDENCE_MILLIS = 8_000;

    /** Inside the SLO there is time to wait for the span in which a small change shows. */
    public static final long UNEXPLAINED_INSIDE_SLO_MILLIS = 40_000;

    /** The first seconds of a fault look like many others, so confidence is not high before this. */
    public static final long SETTLED_MILLIS = 8_000;

    /** A cause that has held this long was no first guess, so what follows it may be its after-effect. */
    public static final long ESTABLISHED_MILLIS = 16_000;

    /** Changing a verdict confuses more than giving it late, so it takes longer than opening. */
    public static final long SWITCH_MILLIS = 4_500;

    /** A fault that has ended leaves traces that look like another for a while: a burst, freezes, an emptied cache. */
    public static final long AFTER_EFFECT_MILLIS = 30_000;

    /** A single spike must not page anybody. */
    public static final long CRITICAL_MILLIS = 3_500;

    /** Twice the time to close, so that an incident that ends does not step down just before it closes. */
    public static final long CRITICAL_HOLD_MILLIS = 29_000;

    /** Each return to critical makes it this much slower to step down, so that it stops flapping. */
    public static final int CRITICAL_HOLD_FACTOR = 4;

    /** Longer than the short span, so that a gap between symptoms does not close an incident. */
    public static final long CLOSE_MILLIS = 14_500;

    /** For trouble that comes in fits, or has come back. Closing in between would make one incident many. */
    public static final long SLOW_CLOSE_MILLIS = 75_000;

    /** Trouble that returns within this time is likely to return again. */
    public static final long RELAPSE_MILLIS = 180_000;

    /** Longer than the span in which a small change shows, so the cause is really gone. */
    public static final long RECOVERED_MILLIS = 45_000;

    /** One lost scrape is no outage. */
    public static final long UNREACHABLE_MILLIS = 1_900;

    /** Only another probe can clear a gateway's incident, so it lapses when none comes. */
    public static final long GATEWAY_TRUSTED_MILLIS = 600_000;

    /** A rollout pauses while each new replica loads its model. */
    public static final long ROLLOUT_QUIET_MILLIS = 120_000;

    private Delays() {}
}
