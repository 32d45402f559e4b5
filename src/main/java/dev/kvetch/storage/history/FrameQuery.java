package dev.kvetch.storage.history;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

/** Some replicas' and GPUs' frames, to be read one after another. What all of them need is fetched once. */
public final class FrameQuery {
    private final Database database;
    private Optional<Set<Long>> summedHours = Optional.empty();
    private final Map<String, Map<String, List<FrameTables.Stamp>>> byNameAndOrigin;
    private final Map<Long, List<byte[]>> recent;

    /** Nothing in the journal is older, so a query about an earlier time need not unpack it. */
    private final long journalFrom;

    FrameQuery(Database database, List<FrameTables.Stamp> stamps, Span span) {
        this.database = database;
        this.byNameAndOrigin = stamps.stream()
                .collect(Collectors.groupingBy(
                        FrameTables.Stamp::name,
                        LinkedHashMap::new,
                        Collectors.groupingBy(FrameTables.Stamp::origin, LinkedHashMap::new, Collectors.toList())));
        Set<Long> ids = stamps.stream().map(FrameTables.Stamp::id).collect(Collectors.toSet());
        this.recent = ids.isEmpty()
                ? Map.of()
                : database.read(tables -> tables.frames().recent(ids, span), Map.of());
        this.journalFrom = recent.isEmpty()
                ? Long.MAX_VALUE
                : database.read(tables -> tables.sql().number("SELECT min(minute) FROM journal"), 0L)
                        * FrameTables.MINUTE;
    }

    public Set<String> names() {
        return byNameAndOrigin.keySet();
    }

    /** {@code each} is given the frames from one origin at a time. */
    public void read(String name, Span span, History.Detail detail, Consumer<List<Observation>> each) {
        eachOrigin(name, stamps -> read(stamps, span, detail), each);
    }

    /**
     * The same in as few frames as can be. None lies across a cut, a gap, or a change between idle and busy minutes.
     *
     * @param toTheSecond whether a minute that holds a cut is read in full. Otherwise only the span's first and last are.
     */
    public void readRuns(
            String name, Span span, NavigableSet<Long> cuts, boolean toTheSecond, Consumer<List<Observation>> each) {
        LongUnaryOperator betweenCuts = time -> requireNonNullElse(cuts.ceiling(time), Long.MAX_VALUE);
        eachOrigin(
                name,
                stamps -> {
                    List<Observation> runs = new ArrayList<>();
                    for (Map.Entry<Span, History.Detail> part :
                            parts(span, cuts, toTheSecond).entrySet()) {
                        List<Observation> found = read(stamps, part.getKey(), part.getValue());
                        runs.addAll(
                                part.getValue() == History.Detail.WHOLE
                                        ? Runs.of(
                                                found,
                                                time -> Math.min(
                                                        betweenCuts.applyAsLong(time), endOf(time, FrameTables.MINUTE)),
                                                false)
                                        : Runs.of(
                                                found,
                                                time -> Math.min(
                                                        betweenCuts.applyAsLong(time), endOf(time, HourTables.HOUR)),
                                                true));
                    }
                    return runs;
                },
                each);
    }

    /** The span in parts, each with the coarsest detail that it can be read in. */
    private Map<Span, History.Detail> parts(Span span, NavigableSet<Long> cuts, boolean toTheSecond) {
        if (summedHours.isEmpty()) {
            summedHours = Optional.of(database.read(tables -> tables.hours().summed(), Set.of()));
        }
        Map<Span, History.Detail> parts = new LinkedHashMap<>();
        History.Detail last = History.Detail.WHOLE;
        long begun = span.from();
        for (long from = span.from(); from < span.to(); ) {
            long next = Math.min(span.to(), requireNonNullElse(cuts.higher(from), Long.MAX_VALUE));
            long hourEnd = endOf(from + 1, HourTables.HOUR);
            long minuteEnd = endOf(from + 1, FrameTables.MINUTE);
            History.Detail detail = History.Detail.MINUTES;
            if (hourEnd - from == HourTables.HOUR
                    && next >= hourEnd
                    && summedHours.orElseThrow().contains(hourEnd / HourTables.HOUR)) {
                detail = History.Detail.RUNS;
            } else if (minuteEnd - from < FrameTables.MINUTE || (toTheSecond ? next : span.to()) < minuteEnd) {
                detail = History.Detail.WHOLE;
            }
            if (detail != last && from > begun) {
                parts.put(new Span(begun, from), last);
                begun = from;
            }
            last = detail;
            from = detail == History.Detail.RUNS ? hourEnd : minuteEnd;
        }
        parts.put(new Span(begun, span.to()), last);
        return parts;
    }

    /** The last millisecond of the minute or hour. */
    private static long endOf(long time, long length) {
        return Math.floorDiv(time, length) * length + length - 1;
    }

    private void eachOrigin(
            String name, Function<List<FrameTables.Stamp>, List<Observation>> read, Consumer<List<Observation>> each) {
        byNameAndOrigin.getOrDefault(name, Map.of()).values().stream()
                .map(read)
                .filter(found -> !found.isEmpty())
                .forEach(each);
    }

    private List<Observation> read(List<FrameTables.Stamp> stamps, Span span, History.Detail detail) {
        List<FrameTables.Stamp> within =
                stamps.stream().filter(stamp -> stamp.mayHave(span)).toList();
        Map<Long, List<byte[]>> journal = span.to() >= journalFrom ? recent : Map.of();
        return within.isEmpty()
                ? List.of()
                : database.read(tables -> tables.frames().read(within, span, detail, journal), List.of());
    }
}
