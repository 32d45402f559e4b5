package dev.kvetch.kpi;

import dev.kvetch.profile.Mapping;
import java.util.List;

/**
 * The mapping that gives a signal in one scrape, and the series behind it.
 *
 * @param promql a gauge's level, a counter's rate or a distribution's mean
 * @param bucketsPromql the rates of a histogram's buckets; empty when there are none
 */
record Origin(Mapping mapping, List<String> series, String promql, String bucketsPromql, boolean estimated) {
    Origin asEstimate() {
        return new Origin(mapping, series, promql, bucketsPromql, true);
    }

    boolean ofCanary() {
        return series.stream().anyMatch(name -> name.startsWith("kvetch_canary_"));
    }
}
