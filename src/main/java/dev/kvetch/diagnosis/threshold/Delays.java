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

    /** Freezes come in fits, and the cause is still there between them. */
    public static final long SLOW_CLOSE_MILLIS = 75_000;

    /** Longer than the span in which a small change shows, so the cause is really gone. */
    public static final long RECOVERED_MILLIS = 45_000;

    /** One lost scrape is no outage. */
    public static final long UNREACHABLE_MILLIS = 1_900;

    /** Only another probe can clear a gateway's incident, so it lapses when none comes. */
    public static final long GATEWAY_TRUSTED_MILLIS = 600_000;

    /** A rollout pauses while each new replica loads its model. */
    public static final long ROLLOUT_QUIET_MILLIS = 120_000;

    /** A headline that changes more often cannot be read and passed on. */
    public static final long HEADLINE_MILLIS = 15_000;

    /** Trouble that comes in fits mostly returns sooner, and is then the same incident and no new page. */
    public static final long RECOVERING_MILLIS = 90_000;

    /** Each return makes the wait longer, up to this. Later trouble deserves a page of its own. */
    public static final long LONGEST_RECOVERING_MILLIS = 900_000;

    /** Trouble that came back after a pause may well do so again, after one that is somewhat longer. */
    public static final long NEXT_PAUSE_FACTOR = 2;

    /** Symptoms flicker about their limits for less, so only a longer pause makes the next one a return. */
    public static final long PAUSE_MILLIS = 8_000;

    /** A shorter outage is a part of the restart that ends it. A longer one is the incident itself. */
    public static final long BRIEF_OUTAGE_MILLIS = 45_000;

    /** When a drain cannot be seen and no peer suffers, a page can wait this long for the replica to return. */
    public static final long UNSURE_OUTAGE_MILLIS = 60_000;

    /** A large model takes this long to load. A replica that is away for longer is no longer just starting. */
    public static final long START_UP_MILLIS = 600_000;

    /** A root can be named this much later than its effects, as when a stall has to last before it counts. */
    public static final long ROOT_LAG_MILLIS = 30_000;

    /** The backlog that a root leaves on its peers clears within this. What lasts longer has its own cause. */
    public static final long AFTER_ROOT_MILLIS = 120_000;

    /** Discovery and the first scrapes of a large site take this long. A target that turns up later is new. */
    public static final long FIRST_SCRAPE_MILLIS = 10_000;

    /** The mix of real traffic swings for less than this, and takes latency just past its limit meanwhile. */
    public static final long PASSING_MILLIS = 30_000;

    /** After a longer stop of Kvetch, trouble on the same replica may as well be new, and deserves a page. */
    public static final long LONGEST_CARRIED_MILLIS = 3_600_000;
    /** After a start, diagnosis has seen a window and a half by then, and its verdict is no first guess. */
    public static final long SETTLING_AFTER_RESTART_MILLIS = 45_000;
    /** A target that was down when Kvetch stopped, and has answered for this long since it started, is back. */
    public static final long OUTAGE_CHECK_MILLIS = 15_000;
    /** On slow scrapes, trouble that goes on has shown again after this many. */
    public static final int CHECK_SCRAPES_COUNT = 8;

    private Delays() {}
}
