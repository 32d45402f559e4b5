package dev.kvetch.diagnosis.baseline;

import dev.kvetch.diagnosis.threshold.Learning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Copies of a replica's baseline, spread over the last week, against which a slow drift shows. */
final class PastWeek {

    private final List<Baseline> copies = new ArrayList<>();

    boolean wantsCopyAt(long now) {
        return copies.isEmpty() || now - time(copies.size() - 1) >= Learning.COPY_EVERY_MILLIS;
    }

    /** Oldest first. */
    void add(Baseline copy) {
        copies.add(copy);
        while (time(copies.size() - 1) - time(0) > Learning.COPIES_KEPT_MILLIS) {
            copies.remove(0);
        }
        if (copies.size() > Learning.KEPT_COPIES) {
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

    Stream<Baseline> oldestFirst() {
        return copies.stream();
    }

    private long time(int place) {
        return copies.get(place).stats().frame().time();
    }
}
