package dev.kvetch.ingest.prometheus;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.SummaryFigures;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the engines and GPU exporters that a Prometheus holds, and gives their stored scrapes. One thread. */
public final class PrometheusSource {
    private static final long MINUTE = 60_000;
    private static final long FILL_IN = 60 * MINUTE;
    private static final long LEAST_FILL_IN = 5 * MINUTE;

    /** What one fill-in may pull. A large or finely scraped fleet gets less than the hour. */
    private static final double MOST_SAMPLES = 4e6;

    private static final double SAMPLES_AT_ONCE = 4e5;
    static final int SUMMARIES_AT_ONCE = 5000;
    private static final long SURVEY_MILLIS = Summaries.EVERY;
    /** A scrape is stamped when it begins, and stored when it ends. */
    private static final long OVERLAP = 15_000;
    /** An engine that died longer ago than this cannot be told from any other target that is down. */
    private static final long DEAD_REMEMBERED = 6 * 60 * MINUTE;
    /** The most summaries that an outline holds. A large fleet gets a longer step. */
    private static final int MOST_OUTLINED = 40_000;
    /** A long span is summarised at about this many times. */
    private static final int MOST_EVALUATIONS = 120;

    public interface Listener {
        /** All that there are now. It comes before any scrape of a new one. */
        void targets(List<Target> found, long time);

        void input(Input input);
    }

    private final Profiles profiles;
    private final DiscoveryConfig config;
    final QueryApi api;
    private final ScrapeMerger merger;
    private final ClusterState cluster;
    private final Listener listener;
    final Summaries summaries;
    private final DetailSelector selector;

    private Map<Instance, Profile> engines = Map.of();
    private Set<Instance> exporters = Set.of();
    private @Nullable FleetQueries queries;
    private UndiagnosedReplicas undiagnosed;

    private long surveyed;
    private long surveyTook;
    private long readUpTo;

    private long failedAt;
    private long partialAt;
    private Optional<String> inPart = Optional.empty();

    /**
     * @param direct the site's own targets. Their past is given under their names, and their present is left to them.
     * @param ranking scores a replica by its summary; the highest are read in full
     */
    public PrometheusSource(
            Target source,
            List<Target> direct,
            Http http,
            Profiles profiles,
            ToDoubleFunction<SummaryFigures> ranking,
            Listener listener)
            throws ProblemException {
        this.profiles = profiles;
        this.config = source.discovery().orElseThrow();
        this.api = new QueryApi(http.endpointOrProblem(source));
        this.cluster = new ClusterState(api, profiles.platform(), source.name());
        this.merger = new ScrapeMerger(source, direct, cluster::declared, listener);
        this.listener = listener;
        this.summaries = new Summaries(ranking);
        this.undiagnosed = new UndiagnosedReplicas(false, summaries::score);
        this.selector = new DetailSelector(config.detail());
    }

    /** Reads a past span. Of a large fleet, it reads the worst replicas in full and summarises the others. */
    public void read(Span span) throws ProblemException {
        try {
            FleetQueries found = find(span);
            Map<Instance, Double> worst = new HashMap<>();
            Set<Instance> everDown = new HashSet<>();
            for (EvaluationTimes part : tooMany() ? times(span) : List.<EvaluationTimes>of()) {
                summaries.forEachTime(
                        found,
                        engines,
                        part,
                        false,
                        time -> engines.keySet().forEach(instance -> {
                            worst.merge(instance, summaries.score(instance), Math::max);
                            if (summaries.isDown(instance)) {
                                everDown.add(instance);
                            }
                        }));
            }
            undiagnosed = new UndiagnosedReplicas(true, instance -> worst.getOrDefault(instance, 0.0));
            // A replica that was unhealthy and then died is ranked among the unhealthy ones.
            choose(
                    Set.of(),
                    instance -> worst.getOrDefault(instance, 0.0),
                    instance -> everDown.contains(instance)
                            && worst.getOrDefault(instance, 0.0) < SummaryFigures.UNHEALTHY_SCORE,
                    span);
            pull(wanted(), span, samplesPerMilli(span.to()), () -> true);
            fillInSummaries(span, () -> true);
        } catch (IOException failed) {
            throw api.problem(failed);
        }
    }

    /**
     * Gives every replica's summaries of a span of any length, and reads none in full.
     *
     * @param only narrows the source's own selector
     * @return the step that it took, in milliseconds, which is a multiple of {@code leastStep}
     */
    public long outline(Span span, long leastStep, List<LabelMatcher> only) throws ProblemException {
        try {
            FleetQueries found = new FleetQueries(
                    api,
                    profiles,
                    Stream.concat(LabelMatcher.parse(config.selector()).stream(), only.stream())
                            .toList(),
                    api.metricNames(span),
                    leastStep);
            Map<Instance, Profile> all = found.engines(span);
            if (all.isEmpty()) {
                return leastStep;
            }
            long step = leastStep * (1 + span.length().toMillis() / leastStep * all.size() / MOST_OUTLINED);
            // A replica's first two summaries only tell how far apart they come.
            for (EvaluationTimes part :
                    new EvaluationTimes(span.widened(3 * step, 0), step).slices(SUMMARIES_AT_ONCE / all.size())) {
                summaries.forEachTime(found, all, part, true, time -> merger.summaries(all.keySet(), summaries, time));
            }
            return step;
        } catch (IOException failed) {
            throw api.problem(failed);
        }
    }

    /** Gives the last hour, for as long as {@code inTime} holds, and then hands the site's own targets back. */
    public void fillIn(long now, BooleanSupplier inTime) throws ProblemException {
        try {
            survey(new Span(now - 5 * MINUTE, now), name -> false, false);
            double density = samplesPerMilli(now);
            double summarised = tooMany() ? (double) engines.size() * Summaries.SERIES_EACH / SURVEY_MILLIS : 0;
            long reach = (long) Math.min(FILL_IN, MOST_SAMPLES / (density + summarised));
            Span past = new Span(now - Math.max(LEAST_FILL_IN, reach), now);
            // Finding a large fleet can use up all the time, and without these minutes no replica has a baseline.
            pull(wanted(), past, density, reach <= LEAST_FILL_IN ? () -> true : inTime);
            fillInSummaries(past, inTime);
            readUpTo = now;
        } catch (IOException failed) {
            throw api.problem(failed);
        } finally {
            merger.filledIn().forEach(name -> listener.input(new Input.SourceChanged(now, name, false)));
        }
    }

    /** Gives what is new. {@code needed} names the replicas that must have detail, such as the one on the screen */
    public void poll(long now, Predicate<String> needed) throws ProblemException {
        long partialBefore = api.partialAnswers();
        try {
            boolean lacking = !selector.chosen()
                    .containsAll(merger.instancesOf(needed).stream()
                            .filter(engines::containsKey)
                            .toList());
            if (queries == null || Math.abs(now - surveyed) >= surveyPeriod() || lacking) {
                // A large fleet's survey is slow, and scrapes that are late already must not wait for it.
                if (tooMany() && now - readUpTo > SURVEY_MILLIS) {
                    pullUpTo(now);
                }
                Set<Instance> before = Set.copyOf(wanted());

                long began = System.nanoTime();
                survey(new Span(now - 5 * MINUTE, now), needed, true);
                merger.summaries(summarised(), summaries, now);
                surveyTook = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);

                pull(
                        wanted().stream()
                                .filter(instance -> !before.contains(instance) && !merger.isDirect(instance))
                                .toList(),
                        new Span(now - 10 * MINUTE, Math.max(now - 10 * MINUTE, Math.min(now, readUpTo) - OVERLAP)),
                        0,
                        () -> true);
            }
            pullUpTo(now);
            partialAt = api.partialAnswers() > partialBefore ? now : partialAt;
            long silentSince = now
                    - Math.max(
                            tooMany() ? 3 * surveyPeriod() : 30_000,
                            3 * merger.cadence().orElse(MINUTE) + OVERLAP);
            // While Prometheus was down it scraped nothing, and that silence is no sign that a replica has left.
            // Nor is its absence from a partial answer.
            merger.retain(
                    instance -> engines.containsKey(instance) || exporters.contains(instance),
                    Math.max(failedAt, partialAt) > silentSince ? 0 : silentSince,
                    now);
        } catch (IOException failed) {
            failedAt = now;
            throw api.problem(failed);
        }
    }

    /** After an outage of Prometheus, or a sleep, the gap is read too. */
    private void pullUpTo(long now) throws IOException {
        pull(
                wanted().stream().filter(instance -> !merger.isDirect(instance)).toList(),
                new Span(Math.max(now - 15 * MINUTE, Math.min(now, readUpTo) - OVERLAP), now),
                0,
                () -> true);
        readUpTo = now;
    }

    /** How long to wait before asking again: there is nothing new before the next scrape. */
    public Duration pause(Duration least) {
        return Duration.ofMillis(
                Math.max(least.toMillis(), Math.min(10_000, merger.cadence().orElse(3000) / 3)));
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(api.takeWarnings());
        inPart.ifPresent(warnings::add);
        if (tooMany() && inPart.isEmpty()) {
            int chosen = selector.chosen().size();
            warnings.add("It has " + engines.size() + " replicas. The " + chosen
                    + (chosen == 1 ? " that is worst or on the screen is" : " that are worst or on the screen are")
                    + " read in full and diagnosed." + undiagnosed.sentence(summarised(), summaries));
        }
        return List.copyOf(warnings);
    }

    Map<Instance, Profile> engines() {
        return engines;
    }

    /** Shown in place of the usual word on replicas that are only summarised. */
    void readInPart(String how) {
        inPart = Optional.of(how);
    }

    /** No scrape is read during a survey. If slow ones followed each other, the replicas that are read in full would stay stale. */
    private long surveyPeriod() {
        return Math.max(engines.isEmpty() ? SURVEY_MILLIS / 10 : SURVEY_MILLIS, 2 * surveyTook);
    }

    private List<Instance> wanted() {
        return Stream.concat(selector.chosen().stream(), exporters.stream())
                .distinct()
                .toList();
    }

    private boolean tooMany() {
        return engines.size() > config.detail();
    }

    /** @param whole false when the summaries serve only to rank the replicas */
    private void survey(Span span, Predicate<String> needed, boolean whole) throws IOException {
        long partialBefore = api.partialAnswers();
        Set<Instance> exportersBefore = exporters;
        FleetQueries found = find(span);
        if (tooMany()) {
            summaries.update(found, engines, span.to(), whole);
        }
        choose(merger.instancesOf(needed), summaries::score, instance -> tooMany() && summaries.isDown(instance), span);
        if (api.partialAnswers() > partialBefore) {
            exporters =
                    Stream.concat(exporters.stream(), exportersBefore.stream()).collect(Collectors.toSet());
        }
    }

    FleetQueries find(Span span) throws IOException {
        boolean first = queries == null;
        long partialBefore = api.partialAnswers();
        Set<String> names = new HashSet<>(api.metricNames(span.widened(first ? DEAD_REMEMBERED : 10 * MINUTE, 0)));
        if (queries != null && api.partialAnswers() > partialBefore) {
            names.addAll(queries.allNames());
        }
        FleetQueries fresh = new FleetQueries(api, profiles, LabelMatcher.parse(config.selector()), names, 0);
        Map<Instance, Profile> found = new LinkedHashMap<>(fresh.engines(span));
        // One that is down has no series of its own after a while, and must not vanish for that.
        if (first) {
            try {
                fresh.deadEngines(new Span(Math.min(span.from(), span.to() - DEAD_REMEMBERED), span.to()))
                        .forEach(found::putIfAbsent);
            } catch (QueryApi.TooLarge tooLarge) {
                // The engines that answer can be watched without the list of dead ones.
            }
        } else if (!engines.isEmpty()) {
            fresh
                    .down(
                            Optional.of(engines.keySet().stream()
                                    .map(Instance::job)
                                    .distinct()
                                    .toList()),
                            EvaluationTimes.only(span.to()))
                    .stream()
                    .map(Instance::of)
                    .forEach(instance -> Optional.ofNullable(engines.get(instance))
                            .ifPresent(profile -> found.putIfAbsent(instance, profile)));
        }
        if (api.partialAnswers() > partialBefore || span.to() - failedAt < 2 * MINUTE) {
            engines.forEach(found::putIfAbsent);
        }
        queries = fresh;
        cluster.holds(fresh.allNames());
        engines = found;
        surveyed = span.to();
        return fresh;
    }

    /** Chooses the replicas that are read in full, and with them the exporters of their GPUs. */
    private void choose(Set<Instance> needed, ToDoubleFunction<Instance> score, Predicate<Instance> down, Span span)
            throws IOException {
        selector.choose(engines.keySet(), needed, score, down, span.to()).stream()
                .filter(instance -> !merger.isDirect(instance))
                .forEach(instance -> merger.forgetPast(instance, span.to()));
        FleetQueries known = requireNonNull(queries);
        exporters = known.exporters(span, Optional.empty());
        if (tooMany()) {
            Set<String> hosts = selector.chosen().stream().map(Instance::host).collect(Collectors.toSet());
            Set<Instance> ofPods = known.exporters(
                    span,
                    Optional.of(selector.chosen().stream()
                            .map(summaries::pod)
                            .filter(pod -> !pod.isEmpty())
                            .toList()));
            exporters = exporters.stream()
                    .filter(exporter -> ofPods.contains(exporter) || hosts.contains(exporter.host()))
                    .collect(Collectors.toSet());
        }
    }

    private List<EvaluationTimes> times(Span span) {
        long step = SURVEY_MILLIS * Math.max(1, span.length().toMillis() / SURVEY_MILLIS / MOST_EVALUATIONS);
        return new EvaluationTimes(span, step).slices(SUMMARIES_AT_ONCE / engines.size());
    }

    private List<Instance> summarised() {
        Set<Instance> direct = merger.directInstances();
        return engines.keySet().stream()
                .filter(instance -> !selector.chosen().contains(instance) && !direct.contains(instance))
                .toList();
    }

    /** If only the worst replicas had a past, the fleet's totals would jump at the moment of connecting. */
    private void fillInSummaries(Span past, BooleanSupplier inTime) throws IOException {
        List<Instance> others = summarised();
        if (others.isEmpty()) {
            return;
        }
        FleetQueries known = requireNonNull(queries);
        try {
            for (EvaluationTimes part : times(past.widened(0, -SURVEY_MILLIS / 2))) {
                if (inTime.getAsBoolean()) {
                    summaries.forEachTime(
                            known, engines, part, true, time -> merger.summaries(others, summaries, time));
                }
            }
        } catch (QueryApi.TooLarge tooLarge) {
            // Current summaries are still useful without the past ones.
        }
        summaries.update(known, engines, past.to(), true);
        merger.summaries(others, summaries, past.to());
    }

    private double samplesPerMilli(long end) throws IOException {
        List<Instance> few = wanted().stream().limit(3).toList();
        double samples = requireNonNull(queries).samples(few, new Span(end - 2 * MINUTE, end)).stream()
                .mapToDouble(series -> series.times().length)
                .sum();
        // Where that finds nothing, a vLLM that is scraped each second is assumed.
        return (samples > 0 ? samples / few.size() / 2 / MINUTE : 0.25) * Math.max(1, wanted().size());
    }

    /** In slices of time, oldest first, so that memory stays flat and peers are seen side by side. */
    void pull(List<Instance> instances, Span span, double density, BooleanSupplier inTime) throws IOException {
        long slice = density == 0 ? 2 * MINUTE : (long) Math.max(10_000, Math.min(FILL_IN, SAMPLES_AT_ONCE / density));
        for (long from = span.from(); from < span.to() && !instances.isEmpty() && inTime.getAsBoolean(); ) {
            Span part = new Span(from, Math.min(span.to(), from + slice));
            try {
                from = pullPart(instances, part, span.to());
            } catch (QueryApi.TooLarge tooLarge) {
                if (slice < 2000) {
                    throw tooLarge;
                }
                slice /= 2;
            }
        }
    }

    /** Returns how far it came. A part ends where a pod's image changes, so that the change gets its own time. */
    private long pullPart(List<Instance> instances, Span part, long now) throws IOException {
        List<ScrapeBuilder> targets = ScrapeBuilder.of(requireNonNull(queries).samples(instances, part));
        List<Map<String, String>> ofEngines = targets.stream()
                .filter(target -> engines.containsKey(target.instance()))
                .map(ScrapeBuilder::labels)
                .toList();
        long until = cluster.steadyUntil(ofEngines, part);
        if (until < part.to()) {
            return pullPart(instances, new Span(part.from(), until), now);
        }
        merger.samples(targets, cluster.update(ofEngines, part), part, now);
        return until;
    }
}
