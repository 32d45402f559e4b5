package dev.kvetch.model.incident;

import java.util.List;
import java.util.Locale;

/**
 * Something about an incident that those on call are told.
 *
 * @param models those that the incident affects; empty when none is known
 */
public record Alert(Kind kind, long time, Incident incident, List<String> models) {
    public enum Kind {
        OPENED,
        /** It has a new cause, has lost a replica or has grown worse. */
        CHANGED,
        ACKNOWLEDGED,
        /** Whoever had taken it no longer has. */
        HANDED_BACK,
        RESOLVED;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** Whether it asks for somebody's attention. */
        public boolean pages() {
            return this != ACKNOWLEDGED && this != RESOLVED;
        }
    }

    public Alert as(Kind other) {
        return new Alert(other, time, incident, models);
    }

    /** Whether the incident itself has moved, and not only what people do about it. */
    public boolean isNews() {
        return kind == Kind.OPENED || kind == Kind.CHANGED;
    }
}
