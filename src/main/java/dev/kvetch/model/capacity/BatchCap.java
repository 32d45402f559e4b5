package dev.kvetch.model.capacity;

import java.util.Locale;

/**
 * The most requests that a replica runs at once.
 *
 * @param requests when the cap is unknown, the most that were seen to run
 */
public record BatchCap(int requests, Source source) {
    public enum Source {
        /** By the engine, the site or the question. */
        STATED,
        /** Requests waited while the batch stayed at this size. */
        SEEN,
        UNKNOWN;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What a prediction takes it to be. Engines run at least 256 by default, and with no cap at all a batch would grow for ever. */
    public int assumed(int ranks) {
        return known() ? requests : Math.max(256 * ranks, 2 * requests);
    }

    public boolean known() {
        return source != Source.UNKNOWN;
    }
}
