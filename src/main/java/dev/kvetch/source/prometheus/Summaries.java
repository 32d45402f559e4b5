package dev.kvetch.source.prometheus;

import dev.kvetch.model.Signal;
import dev.kvetch.model.Span;
import dev.kvetch.profile.LabelMatcher;
import dev.kvetch.profile.Profile;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Role;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** A few figures for every replica of a fleet that is too large to pull, worked out by the server, and their ranking. */
final class Summaries {
    /** The milliseconds from one to the next. */
    static final long EVERY = 30_000;

    private record Found(Profile profile, Figure figure, Sums.Sum sum) {}

    private record Figure(Signal signal, String suffix, String series) {}

    private static final List<Figure> FIGURES = List.of(
            new Figure(Signal.RUNNING, "", "running"),
            new Figure(Signal.WAITING, "", "waiting"),
            new Figure(Signal.KV_USAGE, "", "kv_usage"),
            new Figure(Signal.OUTPUT_TOKENS, "", "output_tokens_total"),
            new Figure(Signal.REQUESTS, "", "requests_total"),
            new Figure(Signal.STEPS, "", "steps_total"),
            new Figure(Signal.PREEMPTIONS, "", "preemptions_total"),
            new Figure(Signal.TTFT, "_sum", "ttft_sum"),
            new Figure(Signal.TTFT, "_count", "ttft_count"),
            new Figure(Signal.ITL, "_sum", "itl_sum"),
            new Figure(Signal.ITL, "_count", "itl_count"));

    private static final class Row {
        final Map<String, Double> now = new TreeMap<>();
        /** The server gives rates, and a scrape holds counters. */
        final Map<String, Double> totals = new TreeMap<>();

        String engine = "";
        String model = "";
        String pod = "";
        boolean down;

        double get(String series) {
            return now.getOrDefault(series, Double.NaN);
        }
    }

    private final Map<Instance, Row> rows = new HashMap<>();
    private long updated;

    void update(Catalogue catalogue, Map<Instance, Profile> engines, long time) throws IOException {
        rows.keySet().retainAll(engines.keySet());
        take(ask(catalogue, engines, new Span(time, time)), time);
        catalogue.down(engines.keySet().stream().map(Instance::job).distinct().toList(), time).stream()
                .filter(series -> engines.containsKey(Instance.of(series)))
                .forEach(series -> {
                    Row row = rows.computeIfAbsent(Instance.of(series), unused -> new Row());
                    row.down = true;
                    row.pod = series.label("pod");
                });
    }

    /** Stands at each moment of the span in turn, and tells {@code each} of it. */
    void goThrough(Catalogue catalogue, Map<Instance, Profile> engines, Span span, LongConsumer each)
            throws IOException {
        ask(catalogue, engines, span).stream()
                .filter(found -> found.sum().time() > span.from())
                .collect(Collectors.groupingBy(found -> found.sum().time(), TreeMap::new, Collectors.toList()))
                .forEach((time, found) -> {
                    take(found, time);
                    each.accept(time);
                });
    }

    private static List<Found> ask(Catalogue catalogue, Map<Instance, Profile> engines, Span span) throws IOException {
        List<Found> found = new ArrayList<>();
        for (Profile profile : engines.values().stream()
                .collect(Collectors.toMap(Profile::id, Function.identity(), (one, same) -> one))
                .values()) {
            for (Figure figure : FIGURES) {
                new Sums(catalogue, profile, span)
                        .of(figure.signal(), figure.suffix()).stream()
                                .filter(sum -> Optional.ofNullable(engines.get(sum.instance()))
                                        .filter(its -> its.id().equals(profile.id()))
                                        .isPresent())
                                .forEach(sum -> found.add(new Found(profile, figure, sum)));
            }
        }
        return found;
    }

    private void take(List<Found> all, long time) {
        rows.values().forEach(row -> {
            row.now.clear();
            row.down = false;
        });
        for (Found found : all) {
            Sums.Sum sum = found.sum();
            Row row = rows.computeIfAbsent(sum.instance(), unused -> new Row());
            row.now.merge(
                    found.figure().series(),
                    sum.value(),
                    found.figure().signal().merge()::with);
            row.engine = found.profile().id();
            row.pod = sum.label("pod");
            row.model = found.profile().spelledLabels(Role.MODEL).stream()
                    .map(sum::label)
                    .filter(model -> !model.isEmpty())
                    .findFirst()
                    .orElse(row.model);
        }
        double seconds = updated == 0 ? 0 : Math.max(0, time - updated) / 1000.0;
        updated = time;
        rows.values()
                .forEach(row -> FIGURES.stream()
                        .filter(figure ->
                                figure.signal().kind() != Signal.Kind.GAUGE && row.now.containsKey(figure.series()))
                        .forEach(figure ->
                                row.totals.merge(figure.series(), row.get(figure.series()) * seconds, Double::sum)));
    }

    String pod(Instance instance) {
        return Optional.ofNullable(rows.get(instance)).map(row -> row.pod).orElse("");
    }

    /** Higher is worse. From 1 on, something is past a usual limit. */
    double badness(Instance instance) {
        Row row = rows.get(instance);
        if (row == null || row.down) {
            return row == null ? 0 : 100;
        }
        boolean stalled = row.get("running") > 0 && row.get("output_tokens_total") == 0;
        return Signal.Merge.MAX.of(
                0,
                stalled ? 50 : 0,
                row.get("preemptions_total") > 0 ? 1 : 0,
                row.get("waiting") / 2,
                row.get("kv_usage") / 0.9,
                row.get("ttft_sum") / row.get("ttft_count") / 0.5,
                row.get("itl_sum") / row.get("itl_count") / 0.06);
    }

    /** Empty when the server knows nothing of it now. */
    Optional<Rebuilt.Page> page(Instance instance) {
        return Optional.ofNullable(rows.get(instance))
                .filter(row -> row.down || !row.now.isEmpty())
                .map(row -> {
                    StringBuilder text = new StringBuilder(
                            Profiles.SUMMARY_SERIES + "{engine=" + LabelMatcher.quoted(row.engine) + "} 1\n");
                    row.now.forEach((series, value) -> text.append("kvetch_summary_" + series + "{model="
                            + LabelMatcher.quoted(row.model) + "} " + row.totals.getOrDefault(series, value) + "\n"));
                    return new Rebuilt.Page(updated, 0, row.down ? Optional.empty() : Optional.of(text.toString()));
                });
    }
}
