package dev.kvetch.model;

/** Something that happened at an instant, marked on every chart. */
public record Event(long time, String source, Kind kind, String text) {
    public enum Kind {
        RESTART,
        PROBE,
        SETTING,
        XID,
        THROTTLE
    }
}
