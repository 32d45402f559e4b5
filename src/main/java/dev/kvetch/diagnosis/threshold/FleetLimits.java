package dev.kvetch.diagnosis.threshold;

/** How replicas are compared and grouped. */
public final class FleetLimits {
    /** A sample of peers tells as much as all would, and keeps the cost of a fleet-wide incident in proportion to the fleet. */
    public static final int COMPARED_REPLICAS = 12;

    /** A peer that has been silent for longer may be down, and is no standard. */
    public static final long PEER_FRESH_MILLIS = 5_000;

    /** The same where scrapes are slow. One of them may be lost. */
    public static final int PEER_FRESH_SCRAPES = 2;

    /** In a larger fleet, judging each replica at every scrape costs too much. */
    public static final int LARGE_FLEET_REPLICAS = 50;

    /** There a replica is judged at every third scrape, though still on every frame. */
    public static final long LARGE_FLEET_PAUSE_MILLIS = 2_400;

    /** Once its incident is open, nobody waits for the next judgement. */
    public static final int OPEN_INCIDENT_PAUSE_FACTOR = 2;

    /** So many that fail in the same way have one cause, such as a rack or a missing permission. */
    public static final int SHARED_FAILURE_TARGETS = 4;

    /** Replicas under one cause tip over at different times, as each one's headroom runs out. */
    public static final long SHARED_ONSET_MILLIS = 90_000;

    /** It bounds memory. Older incidents are in history. */
    public static final int KEPT_CLOSED_COUNT = 200;

    /** The peers of a replica that fails use up their headroom within minutes. Later trouble is their own. */
    public static final long EFFECT_ONSET_MILLIS = 300_000;

    /** Of those that its usual rate would have brought. Chance alone gives such a pause one time in twenty. */
    public static final double DRAIN_MISSED_REQUESTS = 3;

    /** Of its usual batch. The last scrape comes before the last requests have ended. */
    public static final double DRAINED_SHARE = 0.6;

    /** A drain lasts as long as the longest answer, which can be less than a slower scrape. */
    public static final double DRAIN_SECONDS = 4;

    /** Machines that fail this close together have a cause in common, even if no label shows it. */
    public static final long SAME_MOMENT_MILLIS = 20_000;

    /** An older change is unlikely to be why an incident began. */
    public static final long CHANGE_BEFORE_MILLIS = 600_000;

    /** It bounds memory during a large rollout. */
    public static final int KEPT_CHANGES_COUNT = 200;

    /** More changes or chapters would bury the incident. */
    public static final int LISTED_CHANGES_COUNT = 12;

    /** A rollout and its rollback restart a replica twice. Nobody means to restart it a third time in one incident. */
    public static final int CRASH_LOOP_RESTARTS_COUNT = 3;

    /** Replicas that are about as badly off must not take turns in the headline. */
    public static final double NEW_WORST_FACTOR = 1.25;

    /** It takes this many sources for a host or a model to be what they have in common. */
    public static final int SHARING_REPLICAS = 2;

    /** Queues change little in this time, so two scrapes this close show the same moment. */
    public static final long SAME_SCRAPE_MILLIS = 2_500;

    private FleetLimits() {}

    /** Twice dcgm-exporter's default refresh. An older reading says nothing of the card now. */
    public static final long CARD_FRESH_MILLIS = 60_000;
}
