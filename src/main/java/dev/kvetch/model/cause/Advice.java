package dev.kvetch.model.cause;

/** Something for the operator to do. */
public sealed interface Advice permits Advice.Mitigate, Advice.FixScrape, Advice.Step, Fact.PeersLeft, Fact.Text {
    /** What to do at once about a cause, on any engine. */
    record Mitigate(Cause cause) implements Advice {}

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
        CHECK_HOST
    }
}
