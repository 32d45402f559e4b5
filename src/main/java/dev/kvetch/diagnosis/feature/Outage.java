package dev.kvetch.diagnosis.feature;

/** The latest time when the replica served nobody. */
public record Outage(Kind kind, long began, long ended) {
    public enum Kind {
        STALL,
        RESTART,
        /** It was drained first, or its peers took over and nobody was seen to be hurt. */
        PLANNED_RESTART
    }

    public boolean restart() {
        return kind != Kind.STALL;
    }
}
