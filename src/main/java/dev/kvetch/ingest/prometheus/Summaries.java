package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.LabelRole;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.ingest.prometheus.QueryApi.Series;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.status.SummaryFigures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A few figures for every replica of a fleet that is too large to pull, worked out by the server. */
final class Summaries {
    /** The milliseconds from one to the next. */
    static final long EVERY = 30_000;

    /** About so many series make up one. */
    static final int SERIES_EACH = 75;

    private static final String BUCKET = "_bucket";

    private record Figure(Signal signal, String suffix, String series) {}

    private record Found(Profile profile, Figure figure, SignalQueries.Sum sum) {}

    /** Latencies come with their buckets, since percentiles of the worst replicas alone would pass for the fleet's. */
    private static final List<Figure> FIGURES = Stream.concat(
                    Stream.of(
                            new Figure(Signal.RUNNING, "", "running"),
                            new Figure(Signal.WAITING, "", "waiting"),
                            new Figure(Signal.KV_USAGE, "", "kv_usage"),
                            new Figure(Signal.START_TIME, "", Summary.START_TIME),
                            new Figure(Signal.OUTPUT_TOKENS, "", Summary.OUTPUT_LATELY)),
                    Stream.concat(
                            Stream.of(
                                            Signal.OUTPUT_TOKENS,
                                            Signal.PROMPT_TOKENS,
                                            Signal.REQUESTS,
                                            Signal.STEPS,
                                            Signal.PREEMPTIONS,
                                            Signal.ERRORS,
                                            Signal.REJECTIONS,
                                            Signal.PREFIX_HITS,
                                            Signal.PREFIX_QUERIES)
                                    .map(signal -> new Figure(signal, "", signal.id() + "_total")),
                            Stream.of(Signal.TTFT, Signal.ITL, Signal.TPOT)
                                    .flatMap(signal -> Stream.of("_sum", "_count", BUCKET)
                                            .map(suffix -> new Figure(signal, suffix, signal.id() + suffix)))))
            .toList();

    private final Map<Instance, Summary> rows = new HashMap<>();
    private final ToDoubleFunction<SummaryFigures> ranking;
    private long updated;

    Summaries(ToDoubleFunction<SummaryFigures> ranking) {
        this.ranking = ranking;
    }

    void update(FleetQueries queries, Map<Instance, Profile> engines, long time, boolean whole) throws IOException {
        rows.keySet().retainAll(engines.keySet());
        forEachTime(queries, engines, EvaluationTimes.only(time), whole, unused -> {});
    }

    /**
     * Loads the summaries of each time in turn, and calls {@code each} with that time.
     *
     * @param whole false leaves out the buckets, which are most of the cost and which a ranking does not need
     */
    void forEachTime(
            FleetQueries queries,
            Map<Instance, Profile> engines,
            EvaluationTimes times,
            boolean whole,
            LongConsumer each)
            throws IOException {
        Map<Long, List<Found>> figures = new HashMap<>();
        for (Profile profile : engines.values().stream()
                .collect(Collectors.toMap(Profile::id, Function.identity(), (one, same) -> one))
                .values()) {
            for (Figure figure : FIGURES.stream()
                    .filter(figure -> whole || !figure.suffix().equals(BUCKET))
                    .toList()) {
                new SignalQueries(
                                queries,
                                profile,
                                times,
                                figure.series().equals(Summary.OUTPUT_LATELY) ? "irate" : "rate")
                        .of(figure.signal(), figure.suffix()).stream()
                                .filter(sum -> Optional.ofNullable(engines.get(sum.instance()))
                                        .filter(its -> its.id().equals(profile.id()))
                                        .isPresent())
                                .forEach(sum -> figures.computeIfAbsent(
                                                times.nearest(sum.time()), unused -> new ArrayList<>())
                                        .add(new Found(profile, figure, sum)));
            }
        }
        Map<Long, List<Series>> down = new HashMap<>();
        queries.down(Optional.of(Instance.jobs(engines.keySet())), times).stream()
                .filter(series -> engines.containsKey(Instance.of(series)))
                .forEach(series -> Arrays.stream(series.times())
                        .forEach(time -> down.computeIfAbsent(times.nearest(time), unused -> new ArrayList<>())
                                .add(series)));
        times.times().forEach(time -> {
            take(figures.getOrDefault(time, List.of()), down.getOrDefault(time, List.of()), time);
            each.accept(time);
        });
    }

    private void take(List<Found> figures, List<Series> down, long time) {
        rows.values().forEach(Summary::clear);
        for (Found found : figures) {
            SignalQueries.Sum sum = found.sum();
            Summary row = rows.computeIfAbsent(sum.instance(), unused -> new Summary());
            row.add(
                    found.figure().series(),
                    sum.bound(),
                    sum.value(),
                    found.figure().signal().merge());
            row.engine = found.profile().id();
            row.pod = sum.label("pod");
            if (Double.isNaN(sum.bound())) {
                row.model = found.profile().spelledLabels(LabelRole.MODEL).stream()
                        .map(sum::label)
                        .filter(model -> !model.isEmpty())
                        .findFirst()
                        .orElse(row.model);
            }
        }
        for (Series series : down) {
            Summary row = rows.computeIfAbsent(Instance.of(series), unused -> new Summary());
            row.down = true;
            row.pod = series.label("pod");
        }
        double seconds = updated == 0 ? 0 : Math.max(0, time - updated) / 1000.0;
        updated = time;
        rows.values().forEach(row -> row.advance(seconds));
    }

    String pod(Instance instance) {
        return row(instance).map(row -> row.pod).orElse("");
    }

    boolean isDown(Instance instance) {
        return row(instance).filter(row -> row.down).isPresent();
    }

    /** Whether it has figures. One that is down, has left or has yet to come has none. */
    boolean answers(Instance instance) {
        return row(instance).filter(row -> !row.down && !row.isEmpty()).isPresent();
    }

    boolean hasJustRestarted(Instance instance) {
        return answers(instance) && row(instance).orElseThrow().figures().secondsSinceRestart() == 0;
    }

    /** A replica that is down has no figures, and scores 0. */
    double score(Instance instance) {
        return row(instance)
                .filter(row -> !row.down)
                .map(row -> ranking.applyAsDouble(row.figures()))
                .orElse(0.0);
    }

    Optional<ScrapeBuilder.Page> page(Instance instance) {
        return row(instance).flatMap(row -> row.page(updated));
    }

    private Optional<Summary> row(Instance instance) {
        return Optional.ofNullable(rows.get(instance));
    }
}
