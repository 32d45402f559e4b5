package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.ingest.prometheus.QueryApi.Series;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.SummaryFigures;
import dev.kvetch.net.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Reads a week or a month without reading every scrape. Counters lose nothing when scrapes are left out, unless the
 * replica restarts, comes or goes meanwhile. So it surveys the span first, and then reads one scrape for each step, and
 * all of them around those moments and wherever a replica looks ill.
 */
public final class LongSpanReader {
    private static final long MINUTE = 60_000;

    /** A span up to this length is read in full. */
    private static final Duration LONGEST_IN_FULL = Duration.ofHours(2);

    /** Each divides a day, so that the steps end where a review's slices do. */
    private static final List<Long> STEP_MINUTES = List.of(10L, 30L, 60L, 180L, 360L, 720L);

    private static final int MOST_STEPS = 100;

    /** The survey looks at about so many replicas and times in all, and no more often than a rate of two minutes needs. */
    private static final long MOST_SURVEYED = 60_000;

    private static final long MOST_SURVEY_TIMES = 2500;
    private static final long LEAST_SLOT_MILLIS = 2 * MINUTE;

    /** About so many scrapes are read in full, which takes some tens of seconds. */
    private static final long MOST_SCRAPES_IN_FULL = 40_000;

    /** Diagnosis needs a healthy time before a fault, and a calm one after it to close the incident. */
    private static final long LEAD_MILLIS = 6 * MINUTE;

    private static final long TAIL_MILLIS = 4 * MINUTE;

    /** Prometheus repeats a series that ended without a mark for this long. */
    private static final long STALE_MILLIS = 5 * MINUTE;

    private static final double SURVEY_SHARE = 0.4;

    /** About so many series make up an engine's scrape. */
    private static final double SERIES_EACH = 300;

    /** A time at which one replica is to be read in full. A higher rank is read first. */
    private record Wanted(Instance instance, Span span, double rank) {}

    private final PrometheusSource source;
    private final Span span;
    private final DoubleConsumer progress;
    private final long step;

    /** @param progress is told the share that has been read */
    public LongSpanReader(PrometheusSource source, Span span, DoubleConsumer progress) {
        this.source = source;
        this.span = span;
        this.progress = progress;
        this.step = stepOf(span).toMillis();
    }

    /** Zero for a span that is read in full. */
    public static Duration stepOf(Span span) {
        return span.length().compareTo(LONGEST_IN_FULL) <= 0
                ? Duration.ZERO
                : Duration.ofMinutes(STEP_MINUTES.stream()
                        .filter(minutes -> minutes * MOST_STEPS >= span.length().toMinutes())
                        .findFirst()
                        .orElse(1440L));
    }

    public void read() throws ProblemException {
        if (step == 0) {
            source.read(span);
            return;
        }
        try {
            Survey all = source.surveyor.ofAll(span);
            if (all.engines().isEmpty()) {
                return;
            }
            long times = Math.max(
                    MOST_STEPS,
                    Math.min(MOST_SURVEY_TIMES, MOST_SURVEYED / all.engines().size()));
            long slot = Math.max(LEAST_SLOT_MILLIS, (span.length().toMillis() / times / MINUTE + 1) * MINUTE);
            List<Wanted> wanted = survey(all, slot);
            long cadence = cadence(all.queries(), wanted);
            List<Wanted> chosen = withinBudget(wanted, cadence);
            pull(all, chosen, cadence);
            source.readInPart("Its counters were read every " + Quantities.format(Duration.ofMillis(step))
                    + ", and in full where a replica started, stopped or looked ill. An incident that lasted under "
                    + Quantities.format(Duration.ofMillis(slot))
                    + " may be missing from the list, though its requests are counted."
                    + (chosen.size() < wanted.size()
                            ? " There were too many such times to read them all, so only the worst were diagnosed."
                            : ""));
        } catch (IOException failed) {
            throw source.api.problem(failed);
        }
    }

    private List<Wanted> survey(Survey all, long slot) throws IOException {
        List<Wanted> wanted = new ArrayList<>();
        Set<Instance> answering = new HashSet<>();
        int atOnce = Math.max(1, Surveyor.SUMMARIES_AT_ONCE / all.engines().size());
        for (long from = span.from(); from < span.to(); ) {
            Span part = new Span(from, Math.min(span.to(), from + atOnce * slot));
            try {
                source.surveyor.summaries.forEachTime(
                        all.queries(),
                        all.engines(),
                        new EvaluationTimes(part, slot),
                        false,
                        time -> all.engines()
                                .keySet()
                                .forEach(instance -> look(instance, new Span(time - slot, time), answering, wanted)));
                from = part.to();
                progress.accept(SURVEY_SHARE * shareAt(from));
            } catch (QueryApi.TooLarge tooLarge) {
                if (atOnce == 1) {
                    throw tooLarge;
                }
                atOnce /= 2;
            }
        }
        return wanted;
    }

    /** @param answering those that had figures in the slot before */
    private void look(Instance instance, Span slot, Set<Instance> answering, List<Wanted> wanted) {
        Summaries summaries = source.surveyor.summaries;
        boolean answers = summaries.answers(instance);
        Span lately = slot.widened(answers ? 0 : STALE_MILLIS, 0);
        // Requests are lost from the count here, which is worse than an incident that is not listed.
        if ((answers ? answering.add(instance) : answering.remove(instance)) || summaries.hasJustRestarted(instance)) {
            wanted.add(new Wanted(instance, lately.widened(MINUTE, MINUTE), Double.MAX_VALUE));
        }
        if (summaries.score(instance) >= SummaryFigures.UNHEALTHY_SCORE) {
            wanted.add(new Wanted(instance, lately.widened(LEAD_MILLIS, TAIL_MILLIS), summaries.score(instance)));
        }
    }

    /** The milliseconds between two scrapes of the slowest of a few replicas. */
    private long cadence(FleetQueries queries, List<Wanted> wanted) throws IOException {
        long slowest = 0;
        for (Wanted some : wanted.subList(0, Math.min(3, wanted.size()))) {
            for (Series series : queries.samples(
                    List.of(some.instance()),
                    new Span(some.span().to() - 2 * MINUTE, some.span().to() + 2 * MINUTE))) {
                long[] times = series.times();
                slowest = Math.max(
                        slowest, times.length < 2 ? 0 : (times[times.length - 1] - times[0]) / (times.length - 1));
            }
        }
        return slowest > 0 ? slowest : MINUTE;
    }

    private static List<Wanted> withinBudget(List<Wanted> wanted, long cadence) {
        Set<List<Object>> minutes = new HashSet<>();
        return wanted.stream()
                .sorted(Comparator.comparingDouble(Wanted::rank).reversed())
                .takeWhile(one -> {
                    LongStream.rangeClosed(
                                    one.span().from() / MINUTE, one.span().to() / MINUTE)
                            .forEach(minute -> minutes.add(List.of(one.instance(), minute)));
                    return minutes.size() * MINUTE / cadence <= MOST_SCRAPES_IN_FULL;
                })
                .toList();
    }

    /** In order of time, with the same replicas wanted throughout each part. */
    private void pull(Survey all, List<Wanted> chosen, long cadence) throws IOException {
        long glimpse = 2 * cadence;
        List<Span> glimpses = Stream.concat(
                        Stream.of(
                                new Span(span.from(), span.from() + glimpse), new Span(span.to() - glimpse, span.to())),
                        new EvaluationTimes(span, step)
                                .times()
                                .mapToObj(time -> new Span(time - 1 - glimpse, time - 1)))
                .toList();
        List<Long> edges = Stream.concat(glimpses.stream(), chosen.stream().map(Wanted::span))
                .flatMap(part -> Stream.of(part.from(), part.to()))
                .map(time -> Math.max(span.from(), Math.min(span.to(), time)))
                .distinct()
                .sorted()
                .toList();
        for (int i = 1; i < edges.size(); i++) {
            Span part = new Span(edges.get(i - 1), edges.get(i));
            List<Instance> instances = glimpses.stream().anyMatch(part::overlaps)
                    ? all.wanted()
                    : chosen.stream()
                            .filter(one -> one.span().overlaps(part))
                            .map(Wanted::instance)
                            .distinct()
                            .toList();
            source.reader.pull(all, instances, part, SERIES_EACH * instances.size() / cadence, () -> true);
            progress.accept(SURVEY_SHARE + (1 - SURVEY_SHARE) * shareAt(part.to()));
        }
    }

    private double shareAt(long time) {
        return (double) (time - span.from()) / span.length().toMillis();
    }
}
