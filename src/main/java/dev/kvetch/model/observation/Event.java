package dev.kvetch.model.observation;

import java.util.List;
import java.util.Locale;

/**
 * Something that happened at an instant, marked on every chart.
 *
 * @param source empty for one that concerns the whole site
 * @param by who wrote it; empty for what Kvetch saw by itself
 * @param replicas for a change to a pool or a workload, replicas or targets that stand for it, and so give its model
 */
public record Event(long time, String source, Kind kind, String text, String by, List<String> replicas) {
    public Event(long time, String source, Kind kind, String text, String by) {
        this(time, source, kind, text, by, List.of());
    }

    public Event(long time, String source, Kind kind, String text) {
        this(time, source, kind, text, "");
    }

    public Event concerning(List<String> names) {
        return new Event(time, source, kind, text, by, List.copyOf(names));
    }

    /** Its text, with its author where it has one. */
    public String signed() {
        return by.isEmpty() ? text : text + " (" + by + ")";
    }

    /** The same after its source, where it has one. */
    public String placed() {
        return source.isEmpty() ? signed() : source + ": " + signed();
    }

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
        ACCEPTED,
        /** A workload began to replace its replicas, or a new replica differs from the others of its pool. */
        ROLLOUT,
        /** A pool has more or fewer replicas, or is meant to. */
        SCALING,
        /** A person or a job says that it has changed something. */
        CHANGE;

        /** What its mark stands for, in a legend. */
        public String label() {
            return switch (this) {
                case SETTING -> "changed setting";
                case XID -> "XID error";
                case THROTTLE -> "throttling";
                case JOINED -> "replica joined";
                case LEFT -> "replica left";
                case ACCEPTED -> "accepted as normal";
                case CHANGE -> "posted change";
                default -> name().toLowerCase(Locale.ROOT);
            };
        }

        /** Its mark on a chart. R and S stand for a restart and a setting. */
        public String mark() {
            return switch (this) {
                case ROLLOUT -> "V";
                case SCALING -> "#";
                default -> name().substring(0, 1);
            };
        }
    }
}
