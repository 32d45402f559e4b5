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

    private FleetLimits() {}
}
