package dev.kvetch.model.metric;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a signal comes from in one server's scrapes.
 *
 * @param promql a gauge's level, a counter's rate or a distribution's mean
 * @param bucketsPromql the rates of a histogram's buckets; empty when there are none
 */
public record Origin(
        Optional<Recorded> recorded,
        String note,
        List<String> series,
        String promql,
        String bucketsPromql,
        boolean estimated) {
    /** Stands in a query where a counter's range goes. */
    public static final String RANGE = "$range";

    public Origin asEstimate() {
        return new Origin(recorded, note, series, promql, bucketsPromql, true);
    }

    /** The same, for a figure that is worked out from more series. */
    public Origin with(Origin other, String query) {
        return new Origin(
                recorded,
                note,
                Stream.concat(series.stream(), other.series.stream()).distinct().toList(),
                query,
                bucketsPromql,
                estimated);
    }

    public boolean ofCanary() {
        return series.stream().anyMatch(name -> name.startsWith("kvetch_canary_"));
    }
}
