package dev.kvetch.ui.widget;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.model.Distribution;
import dev.kvetch.model.Histogram;
import dev.kvetch.model.Reading;
import dev.kvetch.model.Unit;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Lays the buckets of one or more histograms on one row of edges, for drawing. */
final class Buckets {
    private static final int MOST = 24;

    private Buckets() {}

    /** From the lowest bucket in use to the highest; empty when none is. */
    static List<Double> edges(List<Reading> readings) {
        TreeSet<Double> all = new TreeSet<>();
        TreeSet<Double> used = new TreeSet<>();
        for (Reading reading : readings) {
            if (reading instanceof Reading.Spread spread) {
                for (Histogram part : spread.observed().parts()) {
                    for (int bucket = 0; bucket < part.buckets(); bucket++) {
                        if (part.count(bucket) > 0) {
                            Collections.addAll(used, part.low(bucket), part.high(bucket));
                        }
                        all.add(part.high(bucket));
                    }
                }
            }
        }
        all.addAll(used);
        if (used.isEmpty()) {
            return List.of();
        }
        // One empty bucket on each side shows that the distribution ends there.
        List<Double> span = List.copyOf(all.subSet(
                requireNonNullElse(all.lower(used.first()), used.first()),
                true,
                requireNonNullElse(all.higher(used.last()), used.last()),
                true));
        int stride = (span.size() + MOST - 1) / MOST;
        return IntStream.range(0, span.size())
                .filter(i -> i % stride == 0 || i == span.size() - 1)
                .mapToObj(span::get)
                .toList();
    }

    /** Each bucket goes to the row that holds its upper bound. */
    static double[] shares(Distribution observed, List<Double> edges) {
        double[] shares = new double[edges.size() - 1];
        for (Histogram part : observed.parts()) {
            for (int bucket = 0; bucket < part.buckets(); bucket++) {
                if (part.count(bucket) > 0) {
                    int found = Collections.binarySearch(edges, part.high(bucket));
                    shares[Math.max(0, (found < 0 ? -found - 1 : found) - 1)] += part.count(bucket) / observed.count();
                }
            }
        }
        return shares;
    }

    static String label(double edge, Unit unit) {
        return Double.isInfinite(edge) ? "more" : Scale.label(edge, unit);
    }
}
