package dev.kvetch.ingest.prometheus;

import dev.kvetch.ingest.exposition.Numbers;
import dev.kvetch.ingest.prometheus.QueryApi.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import tools.jackson.databind.JsonNode;

/** The samples of one native histogram, turned back into the classic series that an engine wrote. */
final class NativeHistogram {
    static final List<String> SUFFIXES = List.of("_bucket", "_sum", "_count");

    /** @param counts each bucket's own, by its upper bound */
    private record Sample(long time, double count, double sum, NavigableMap<Double, Double> counts) {
        double upTo(double bound) {
            return counts.headMap(bound, true).values().stream()
                    .mapToDouble(Double::doubleValue)
                    .sum();
        }
    }

    private final List<Sample> samples = new ArrayList<>();
    /** An empty bucket is left out of an answer, so only the edges of the others are known. */
    private final Set<Double> bounds = new TreeSet<>();

    /** @param pair a time and a histogram, as the API writes them */
    void add(JsonNode pair) {
        JsonNode histogram = pair.path(1);
        NavigableMap<Double, Double> counts = new TreeMap<>();
        for (JsonNode bucket : histogram.path("buckets")) {
            counts.merge(number(bucket.path(2)), number(bucket.path(3)), Double::sum);
            DoubleStream.of(number(bucket.path(1)), number(bucket.path(2)))
                    .filter(Double::isFinite)
                    .forEach(bounds::add);
        }
        samples.add(new Sample(
                Math.round(pair.path(0).asDouble() * 1000),
                number(histogram.path("count")),
                number(histogram.path("sum")),
                counts));
    }

    /** Empty when it has no sample. */
    List<Series> asClassic(Map<String, String> labels) {
        List<Series> classic = new ArrayList<>();
        if (!samples.isEmpty()) {
            bounds.forEach(
                    bound -> classic.add(series(labels, "_bucket", bound.toString(), sample -> sample.upTo(bound))));
            classic.add(series(labels, "_bucket", "+Inf", Sample::count));
            classic.add(series(labels, "_sum", "", Sample::sum));
            classic.add(series(labels, "_count", "", Sample::count));
        }
        return classic;
    }

    /** A server may store a histogram in both forms. The classic one has all its bounds. */
    static List<Series> withoutDoubles(List<Series> all) {
        if (all.stream().noneMatch(Series::rebuilt)) {
            return all;
        }
        Function<Series, List<Object>> whose = one -> List.of(Instance.of(one), one.label(Series.NAME));
        Set<List<Object>> classic =
                all.stream().filter(one -> !one.rebuilt()).map(whose).collect(Collectors.toSet());
        return all.stream()
                .filter(one -> !one.rebuilt() || !classic.contains(whose.apply(one)))
                .toList();
    }

    private Series series(Map<String, String> labels, String suffix, String bound, ToDoubleFunction<Sample> value) {
        Map<String, String> its = new TreeMap<>(labels);
        its.merge(Series.NAME, suffix, String::concat);
        if (!bound.isEmpty()) {
            its.put("le", bound);
        }
        return new Series(
                its,
                samples.stream().mapToLong(Sample::time).toArray(),
                samples.stream().mapToDouble(value).toArray(),
                true);
    }

    private static double number(JsonNode text) {
        return Numbers.parseOrNaN(text.asString(""));
    }
}
