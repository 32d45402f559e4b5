package dev.kvetch.ingest.frames;

import dev.kvetch.model.metric.Signal;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a GPU's counters rose by over the latest window. One scrape's rise would not do, since an exporter may read its
 * cards less often than it is asked.
 */
final class RecentRises {
    private final NavigableMap<Long, Map<Integer, Double>> byTime = new TreeMap<>();

    /** The series have moved to other places. */
    void forget() {
        byTime.clear();
    }

    /** A counter that is new, or that fell, has no rise. */
    void add(long time, Increases series, IntStream places) {
        byTime.tailMap(time, true).clear();
        byTime.put(
                time,
                places.filter(place -> !series.isNew(place) && !series.fallen().get(place) && !series.wentBlank(place))
                        .boxed()
                        .collect(Collectors.toMap(Function.identity(), place -> series.increases()[place])));
    }

    /** By place in a scrape of this many series; NaN where no rise is known. */
    double[] after(long start, int size) {
        byTime.headMap(start, true).clear();
        double[] sums = new double[size];
        Arrays.fill(sums, Double.NaN);
        byTime.values()
                .forEach(rises ->
                        rises.forEach((place, rise) -> sums[place] = Signal.Merge.SUM.with(sums[place], rise)));
        return sums;
    }
}
