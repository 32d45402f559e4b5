package dev.kvetch.ingest.scrape;

import java.util.concurrent.TimeUnit;

/**
 * Notices when Kvetch itself pauses, as in a long garbage collection, on an overloaded machine or while suspended. A scrape that is read after a pause gets a late timestamp, which gives wrong rates. Times are those of {@link System#nanoTime}.
 */
final class PauseDetector {
    private static final long LONGEST_GAP = TimeUnit.MILLISECONDS.toNanos(150);

    private volatile long lastBeat;
    private volatile long lastEnded;

    /** Call it when fetching begins again after an idle time. */
    void resume(long now) {
        lastEnded = now;
        lastBeat = now;
    }

    /** Called often, by one thread, while anything is being fetched. Returns whether a stall has just ended. */
    boolean beat(long now) {
        boolean late = now - lastBeat > LONGEST_GAP;
        lastEnded = late ? now : lastEnded;
        lastBeat = now;
        return late;
    }

    /** Whether an answer that was read just now may have come much earlier. A stall while the target was still silent does no harm. */
    boolean spoils(long asked, long now) {
        return now - asked > LONGEST_GAP
                && (now - lastBeat > LONGEST_GAP || (lastEnded - asked > 0 && now - lastEnded < LONGEST_GAP));
    }
}
