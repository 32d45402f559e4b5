package dev.kvetch.model.cause;

/** Something for the operator to do. */
public sealed interface Advice
        permits Advice.Mitigate,
                Advice.AddReplicas,
                Advice.Drain,
                Advice.FixScrape,
                Advice.Step,
                Fact.PeersLeft,
                Fact.Text {
    /** What is left of it for a slow device that stays in service. */
    default Advice withoutDraining() {
        return equals(new Mitigate(Cause.SLOW_DEVICE)) ? Step.CHECK_DEVICE : this;
    }

    /** What to do at once about a cause, on any engine. */
    record Mitigate(Cause cause) implements Advice {}

    /**
     * @param total the sound replicas that there will be
     * @param rate the requests a second that they serve inside the SLO
     * @param atBest whether an unknown batch cap could make that less
     */
    record AddReplicas(int more, int total, double rate, boolean atBest) implements Advice {}

    /**
     * Whether the others can take the traffic of a replica that is taken out. {@code low} and {@code high} bound
     * the requests a second that they serve inside the SLO, and are NaN while that is unknown.
     *
     * @param rate the requests a second that arrive at all of them, the ill one included
     */
    record Drain(int others, double rate, double low, double high) implements Advice {}

    record FixScrape(Problem problem) implements Advice {}

    enum Step implements Advice {
        CHECK_DISCOVERY,
        WATCH_ROLLOUT,
        STOP_BUFFERING,
        PROBE_AGAIN,
        NOTHING,
        WATCH_BURSTS,
        RESTART_RANKS,
        FIND_CRASH,
        CHECK_HOST,
        CHECK_DEVICE,
        CHECK_PORT
    }
}
