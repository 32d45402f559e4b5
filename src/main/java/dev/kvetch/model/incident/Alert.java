package dev.kvetch.model.incident;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Something about an incident that those on call are told.
 *
 * @param models those that the incident affects; empty when none is known
 */
public record Alert(Kind kind, long time, Incident incident, List<String> models, Optional<Unmended> unmended) {
    public enum Kind {
        OPENED,
        /** It has a new cause, has lost a replica or has grown worse. */
        CHANGED,
        ACKNOWLEDGED,
        /** Whoever had taken it no longer has. */
        HANDED_BACK,
        /** No silence covers it any more. */
        UNSILENCED,
        RESOLVED;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** Whether it asks for somebody's attention. */
        public boolean pages() {
            return this != ACKNOWLEDGED && this != RESOLVED;
        }
    }

    /**
     * Why an incident was closed though its trouble had not been seen to end.
     *
     * @param mergedInto the id of the incident that has its replicas now; empty when they are no longer watched
     */
    public record Unmended(Optional<String> mergedInto) {}

    public Alert(Kind kind, long time, Incident incident, List<String> models) {
        this(kind, time, incident, models, Optional.empty());
    }

    public Alert as(Kind other) {
        return new Alert(other, time, incident, models);
    }

    /** Whether the incident itself has moved, and not only what people do about it. */
    public boolean isNews() {
        return kind == Kind.OPENED || kind == Kind.CHANGED;
    }
}
