package dev.kvetch.ingest.frames;

import java.time.Duration;
import java.util.Optional;

/** Decides which of a target's scrapes to leave out. One odd scrape would distort every rate for a whole window. */
final class DoubtfulScrapes {

    /** What goes on for longer is no glitch, and must be shown as it is. */
    private static final int MOST_IN_A_ROW = 2;

    /** An answer that took this long may hold the values of its start or of its end. */
    private static final double LATE_SECONDS = 1;

    /** A server that is always slow is late by about as much each time, which distorts nothing. */
    private static final double LATE_FACTOR = 4;

    /** Of the window. A smaller error in a scrape's time changes no rate noticeably. */
    private static final double LATE_SHARE = 0.03;

    private static final long WARNED_MILLIS = 60_000;

    private double lastSeconds = Double.NaN;
    private int inARow;
    private long leftOutAt;
    private Optional<String> reason = Optional.empty();

    /** @param doubt why its values cannot be true, if they cannot */
    boolean leaveOut(Optional<String> doubt, long time, double seconds, Duration window) {
        boolean late = seconds >= Math.max(LATE_SECONDS, LATE_SHARE * window.toSeconds())
                && seconds >= LATE_FACTOR * lastSeconds;
        // Until there is a rate to keep, nothing is gained.
        boolean first = Double.isNaN(lastSeconds);
        // A late answer that is left out does not make the next late one usual.
        lastSeconds = late && inARow < MOST_IN_A_ROW ? lastSeconds : seconds;
        Optional<String> why =
                doubt.or(() -> Optional.of("its answer came late, so the time of its values is not known")
                        .filter(text -> late));
        if (why.isEmpty() || first || inARow >= MOST_IN_A_ROW) {
            inARow = why.isEmpty() ? 0 : inARow;
            reason = reason.filter(text -> Math.abs(time - leftOutAt) < WARNED_MILLIS);
            return false;
        }
        inARow++;
        leftOutAt = time;
        reason = why;
        return true;
    }

    Optional<String> warning() {
        return reason.map(why -> "A scrape was left out, because " + why + ". The next one covers its time.");
    }
}
