package dev.kvetch.ingest.frames;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.ingest.exposition.Samples;
import dev.kvetch.ingest.exposition.Series;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** By how much each series of a target rose from one scrape to the next, while series come and go. */
final class Increases {
    private static final int MAX_DEPARTED = 10_000;

    /** Sums from several processes are added in any order, and can differ in their last bit. */
    private static final double ROUNDING = 1e-9;

    /** No count of tokens, requests or microseconds rises so far between two scrapes. */
    private static final double IMPOSSIBLE_RISE = 1e15;

    /** A series that a damaged scrape left out must not count from zero when it returns. */
    private final Map<Series, Double> departed = new HashMap<>();

    private List<Series> series = List.of();
    private double[] lastKnown = {};
    private double[] values = {};
    private double[] increases = {};
    private boolean anyBlank;
    private final BitSet fallen = new BitSet();
    private final BitSet leapt = new BitSet();

    /** Each series' value before this scrape; NaN for a new one. */
    private double[] before = {};

    /** Takes back the latest scrape, so that the next one's rises cover its time too. */
    void takeBack() {
        lastKnown = before;
    }

    /** Whether the series had a value before, and has none now. */
    boolean wentBlank(int place) {
        return !isNew(place) && !Double.isFinite(values[place]);
    }

    void advance(Samples samples) {
        before = samples.series().equals(series) ? lastKnown : realigned(samples.series());
        series = samples.series();
        values = samples.values();
        increases = new double[before.length];
        lastKnown = values.clone();
        anyBlank = false;
        fallen.clear();
        leapt.clear();
        for (int i = 0; i < values.length; i++) {
            // Most series of a scrape stand still.
            if (values[i] != before[i]) {
                noteChange(i);
            }
        }
    }

    private void noteChange(int place) {
        double rise = isNew(place) ? values[place] : Math.max(0, values[place] - before[place]);
        boolean known = Double.isFinite(values[place]);
        anyBlank |= !known;
        lastKnown[place] = known ? values[place] : before[place];
        increases[place] = known ? rise : Double.NaN;
        fallen.set(place, values[place] < before[place] * (1 - ROUNDING));
        leapt.set(place, known && !isNew(place) && rise >= IMPOSSIBLE_RISE);
    }

    boolean anyBlank() {
        return anyBlank;
    }

    double[] values() {
        return values;
    }

    double[] increases() {
        return increases;
    }

    boolean isNew(int place) {
        return Double.isNaN(before[place]);
    }

    BitSet fallen() {
        return fallen;
    }

    /** Whether the series lost more than half, as one does that begins again. */
    boolean fellFar(int place) {
        return values[place] < before[place] / 2;
    }

    /** As when a server prints -1 as an unsigned number. */
    BitSet leapt() {
        return leapt;
    }

    /** Whether the series had counted something before, and goes on from there. */
    boolean continues(int place) {
        return before[place] > 0 && !fallen.get(place);
    }

    /** After a restart, series that return do count from zero. */
    void forgetDeparted() {
        departed.clear();
    }

    private double[] realigned(List<Series> now) {
        if (departed.size() > MAX_DEPARTED) {
            departed.clear();
        }
        for (int i = 0; i < series.size(); i++) {
            departed.put(series.get(i), lastKnown[i]);
        }
        return now.stream()
                .mapToDouble(one -> requireNonNullElse(departed.remove(one), Double.NaN))
                .toArray();
    }
}
