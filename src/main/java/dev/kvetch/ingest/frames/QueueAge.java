package dev.kvetch.ingest.frames;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Estimates how long the oldest waiting request has waited. If 30 requests wait, the oldest came no later than the
 * 30th most recent arrival, in whatever order the engine serves them.
 */
final class QueueAge {
    /** It bounds memory. A queue that is older than these spans is said to be as old as they are. */
    private static final int MOST_SPANS = 1000;

    private record Arrivals(long end, double seconds, double count) {}

    /** The spans, newest first, at whose end requests were waiting. */
    private final Deque<Arrivals> spans = new ArrayDeque<>();

    /** @param arrivals NaN when they are not known, as at first contact */
    double next(long time, double seconds, double arrivals, double waiting) {
        if (!(waiting > 0) || Double.isNaN(arrivals)) {
            spans.clear();
        }
        if (!(waiting > 0)) {
            return waiting;
        }
        // A queue may have formed at the very end of its first span, so that span adds no time.
        spans.addFirst(new Arrivals(time, spans.isEmpty() ? 0 : seconds, arrivals));
        if (spans.size() > MOST_SPANS) {
            spans.removeLast();
        }
        if (Double.isNaN(arrivals)) {
            return Double.NaN;
        }
        double left = waiting;
        for (Arrivals span : spans) {
            if (span.count() >= left) {
                return (time - span.end()) / 1000.0 + span.seconds() * left / span.count();
            }
            left -= span.count();
        }
        return (time - spans.getLast().end()) / 1000.0;
    }
}
