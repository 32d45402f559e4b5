package dev.kvetch.model.metric;

import java.time.Duration;

/** A stretch of time: after {@code from}, and up to {@code to}, in epoch milliseconds. */
public record Span(long from, long to) {
    public static Span ending(long end, Duration length) {
        return new Span(end - length.toMillis(), end);
    }

    public Duration length() {
        return Duration.ofMillis(to - from);
    }

    public boolean holds(long time) {
        return time > from && time <= to;
    }

    public boolean overlaps(Span other) {
        return from < other.to && other.from < to;
    }

    public Span widened(long before, long after) {
        return new Span(from - before, to + after);
    }
}
