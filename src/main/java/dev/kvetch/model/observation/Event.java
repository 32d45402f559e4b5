package dev.kvetch.model.observation;

/**
 * Something that happened at an instant, marked on every chart.
 *
 * @param source empty for one that concerns the whole site
 */
public record Event(long time, String source, Kind kind, String text) {
    public enum Kind {
        RESTART,
        PROBE,
        SETTING,
        XID,
        THROTTLE,
        NOTE,
        JOINED,
        LEFT,
        /** The operator declared the present to be normal. No baseline reaches back past it. */
        ACCEPTED
    }
}
