package dev.kvetch.ui.widget;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.view.Scale;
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

    /** A bucket that spans several rows, as a coarser engine's does in a mixed fleet, is spread evenly over them. */
    static double[] shares(Distribution observed, List<Double> edges) {
        double[] shares = new double[edges.size() - 1];
        for (Histogram part : observed.parts()) {
            for (int bucket = 0; bucket < part.buckets(); bucket++) {
                double low = part.low(bucket);
                double high = part.high(bucket);
                for (int row = 0; row < shares.length && part.count(bucket) > 0; row++) {
                    double overlap = Math.min(high, edges.get(row + 1)) - Math.max(low, edges.get(row));
                    boolean holdsTop = high <= edges.get(row + 1) && (row == 0 || high > edges.get(row));
                    double withoutWidth = holdsTop ? 1 : 0;
                    double inRow =
                            Double.isInfinite(high) || high == low ? withoutWidth : Math.max(0, overlap) / (high - low);
                    shares[row] += inRow * part.count(bucket) / observed.count();
                }
            }
        }
        return shares;
    }

    static String label(double edge, Unit unit) {
        return Double.isInfinite(edge) ? "more" : Scale.label(edge, unit);
    }
}
