package dev.kvetch.capacity.review;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Review;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The times at which some replica gave data. */
final class Watched {
    /** Scrapes are a little early or late, so a shorter hole is none. */
    private static final long LEAST_GAP_MILLIS = 2000;

    private static final int MOST_LISTED = 10;

    /** A longer frame is a sum of several scrapes, and says nothing of how often they come. */
    private static final long LONGEST_INTERVAL_MILLIS = 60_000;

    /** From the start of each stretch to its end. They do not touch. */
    private final NavigableMap<Long, Long> stretches = new TreeMap<>();

    /** Until then, the data that follows the last is not overdue. */
    private long dueBy = Long.MIN_VALUE;

    /** A scrape is overdue once a second one should have come too. */
    private static long dueBy(long from, long to) {
        return to + 2 * Math.min(LONGEST_INTERVAL_MILLIS, to - from) + LEAST_GAP_MILLIS;
    }

    void add(long from, long to) {
        dueBy = Math.max(dueBy, dueBy(from, to));
        join(from, to);
    }

    private void join(long from, long to) {
        Map.Entry<Long, Long> before = stretches.floorEntry(from);
        long start = before != null && before.getValue() + LEAST_GAP_MILLIS >= from ? before.getKey() : from;
        NavigableMap<Long, Long> joined = stretches.subMap(start, true, to + LEAST_GAP_MILLIS, true);
        long end = joined.isEmpty() ? to : Math.max(to, joined.lastEntry().getValue());
        joined.clear();
        stretches.put(start, end);
    }

    void add(Watched other) {
        other.stretches.forEach(this::join);
        dueBy = Math.max(dueBy, other.dueBy);
    }

    OptionalLong first() {
        return stretches.keySet().stream().mapToLong(Long::longValue).findFirst();
    }

    /** The end of its data, if at that time its next scrape is only awaited. Empty if it has fallen silent. */
    OptionalLong awaitedSince(long time) {
        return time <= dueBy ? OptionalLong.of(stretches.lastEntry().getValue()) : OptionalLong.empty();
    }

    /** The holes between its first and its last data. */
    double secondsMissed() {
        return stretches.isEmpty()
                ? 0
                : seconds(gaps(
                        new Span(stretches.firstKey(), stretches.lastEntry().getValue())));
    }

    double seconds(Span span) {
        return span.length().toMillis() / 1000.0 - seconds(gaps(span));
    }

    /** The wait for the next scrape at the span's end is no gap. */
    Review.Coverage coverage(Span span) {
        long awaited = awaitedSince(span.to()).orElse(Long.MAX_VALUE);
        List<Span> gaps = gaps(span).stream()
                .filter(gap -> gap.length().toMillis() >= LEAST_GAP_MILLIS && gap.from() < awaited)
                .toList();
        return new Review.Coverage(
                stretches.isEmpty()
                        ? 0
                        : 1 - seconds(gaps) * 1000 / span.length().toMillis(),
                gaps.stream()
                        .sorted(Comparator.comparing(Span::length).reversed())
                        .limit(MOST_LISTED)
                        .sorted(Comparator.comparingLong(Span::from))
                        .toList(),
                gaps.size());
    }

    private List<Span> gaps(Span span) {
        List<Span> gaps = new ArrayList<>();
        long reached = span.from();
        long first = requireNonNullElse(stretches.floorKey(span.from()), span.from());
        for (Map.Entry<Long, Long> stretch :
                stretches.subMap(first, true, span.to(), false).entrySet()) {
            if (stretch.getKey() > reached) {
                gaps.add(new Span(reached, stretch.getKey()));
            }
            reached = Math.max(reached, stretch.getValue());
        }
        if (reached < span.to()) {
            gaps.add(new Span(reached, span.to()));
        }
        return gaps;
    }

    private static double seconds(List<Span> spans) {
        return spans.stream().mapToLong(span -> span.length().toMillis()).sum() / 1000.0;
    }
}
