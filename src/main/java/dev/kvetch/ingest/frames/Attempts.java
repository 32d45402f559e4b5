package dev.kvetch.ingest.frames;

import dev.kvetch.model.metric.Reading;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** When one target was scraped, how often that usually is, and whether the next scrape is overdue. */
final class Attempts {
    /** A scrape that comes by way of Prometheus is some seconds old, and a summary comes twice a minute. */
    private static final long PROMETHEUS_SLACK_MILLIS = 35_000;

    private final Deque<Long> gaps = new ArrayDeque<>();
    private OptionalLong last = OptionalLong.empty();
    private double seconds;
    private boolean overdue;

    void add(long time, double took) {
        if (last.isPresent() && time > last.getAsLong()) {
            gaps.add(time - last.getAsLong());
            if (gaps.size() > 5) {
                gaps.removeFirst();
            }
        }
        last = OptionalLong.of(time);
        seconds = took;
        overdue = false;
    }

    void forget() {
        gaps.clear();
        last = OptionalLong.empty();
    }

    /** How long the latest took. */
    double seconds() {
        return seconds;
    }

    int count() {
        if (last.isEmpty()) {
            return 0;
        }
        return gaps.isEmpty() && seconds > 0 ? 1 : 2;
    }

    long cadence(Duration configured) {
        long[] sorted = new long[gaps.size()];
        int filled = 0;
        for (long gap : gaps) {
            sorted[filled++] = gap;
        }
        Arrays.sort(sorted);
        return gaps.isEmpty() ? configured.toMillis() : sorted[(sorted.length - 1) / 2];
    }

    void checkOverdue(long now, Duration interval, String foundBy, Predicate<String> fails) {
        boolean viaPrometheus = !foundBy.isEmpty() && seconds == 0;
        overdue = last.isPresent()
                && ((viaPrometheus && fails.test(foundBy))
                        || now - last.getAsLong()
                                > 2 * cadence(interval) + (viaPrometheus ? PROMETHEUS_SLACK_MILLIS : 4000));
    }

    Optional<Reading.Missing> whyNoValues() {
        if (last.isEmpty()) {
            return Optional.of(new Reading.Missing(Reading.Reason.WARMING_UP, "waiting for the first scrape"));
        }
        return overdue
                ? Optional.of(new Reading.Missing(Reading.Reason.STALE, "the latest scrape is overdue"))
                : Optional.empty();
    }
}
