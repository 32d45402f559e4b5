package dev.kvetch.runtime.query;

import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills the holes in a stored trend from a coarser one. */
final class Splice {
    private static final Reading.Missing GAP =
            new Reading.Missing(Reading.Reason.STALE, "nothing was recorded at this time");

    private final List<Readings> stored;
    private final NavigableSet<Long> watched = new TreeSet<>();

    Splice(List<Readings> stored) {
        this.stored = stored;
        stored.stream().filter(Splice::hasFigures).map(Readings::time).forEach(watched::add);
    }

    /** From the start of the first hole of at least this many milliseconds to the end of the last. */
    Optional<Span> holes(Span span, long shortest) {
        List<Long> edges = Stream.of(List.of(span.from()), watched.subSet(span.from(), span.to()), List.of(span.to()))
                .flatMap(Collection::stream)
                .toList();
        return IntStream.range(1, edges.size())
                .mapToObj(i -> new Span(edges.get(i - 1), edges.get(i)))
                .filter(hole -> hole.length().toMillis() >= shortest)
                .reduce((first, last) -> new Span(first.from(), last.to()));
    }

    /** @param step the milliseconds between the coarse points */
    List<Readings> with(List<Readings> coarse, long step) {
        NavigableMap<Long, Readings> added = new TreeMap<>();
        coarse.stream()
                .filter(point -> hasFigures(point)
                        && watched.subSet(point.time() - step, false, point.time() + step / 2, false)
                                .isEmpty())
                .forEach(point -> added.put(point.time(), point));
        NavigableMap<Long, Readings> all = new TreeMap<>(added);
        stored.stream()
                .filter(point -> hasFigures(point)
                        || added.subMap(point.time() - 2 * step, point.time() + 2 * step)
                                .isEmpty())
                .forEach(point -> all.put(point.time(), point));
        List<Readings> points = new ArrayList<>();
        for (Readings point : all.values()) {
            Long before = all.lowerKey(point.time());
            if (before != null
                    && point.time() - before > 2.5 * step
                    && (added.containsKey(before) || added.containsKey(point.time()))) {
                points.add(Readings.missing(before + 1, GAP));
            }
            points.add(point);
        }
        return List.copyOf(points);
    }

    private static boolean hasFigures(Readings point) {
        return point.seconds() > 0;
    }
}
