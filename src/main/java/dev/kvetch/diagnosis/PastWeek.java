package dev.kvetch.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Copies of a replica's baseline, spread over the last week, against which a slow drift shows. */
final class PastWeek {
    private static final long HOUR = 3_600_000;
    private static final long WEEK = 7 * 24 * HOUR;

    /** Enough to meet every time of day. A copy of each hour would cost a thousand replicas half a gigabyte. */
    private static final int MOST_COPIES = 48;

    private final List<Reference> copies = new ArrayList<>();

    boolean wantsCopyAt(long now) {
        return copies.isEmpty() || now - time(copies.size() - 1) >= HOUR;
    }

    /** Oldest first. */
    void add(Reference copy) {
        copies.add(copy);
        while (time(copies.size() - 1) - time(0) > WEEK) {
            copies.remove(0);
        }
        if (copies.size() > MOST_COPIES) {
            int leastMissed = IntStream.range(1, copies.size() - 1)
                    .boxed()
                    .min(Comparator.comparingLong(place -> time(place + 1) - time(place - 1)))
                    .orElseThrow();
            copies.remove(leastMissed);
        }
    }

    void clear() {
        copies.clear();
    }

    Stream<Reference> oldestFirst() {
        return copies.stream();
    }

    private long time(int place) {
        return copies.get(place).vitals().frame().time();
    }
}
