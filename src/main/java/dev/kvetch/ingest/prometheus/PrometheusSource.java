package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.SummaryFigures;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the stored scrapes of the engines and GPU exporters that a Prometheus holds. One thread calls it. */
public final class PrometheusSource implements AutoCloseable {
    private static final long MINUTE = 60_000;
    private static final long FILL_IN = 60 * MINUTE;
    private static final long LEAST_FILL_IN = 5 * MINUTE;

    /** What one fill-in may pull. A large or finely scraped fleet gets less than the hour. */
    private static final double MOST_SAMPLES = 4e6;

    /** A scrape is stamped when it begins, and stored when it ends. */
    private static final long OVERLAP = 15_000;
    /** The most summaries that an outline holds. A large fleet gets a longer step. */
    private static final int MOST_OUTLINED = 40_000;
    /** A poll waits this long for a survey, and then goes on with the replicas that it knows. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    public interface Listener {
        /** All that there are now. It comes before any scrape of a new one. */
        void targets(List<Target> found, long time);

        void input(Input input);
    }

    private final Profiles profiles;
    private final DiscoveryConfig config;
    private final Listener listener;
    private final ScrapeMerger merger;
    private final SurveyThread surveying = new SurveyThread();
    final QueryApi api;
    final ScrapeReader reader;
    /** It belongs to the survey's thread while that runs. */
    final Surveyor surveyor;

    private @Nullable Survey survey;
    private long surveyBegan;
    private long readUpTo;
    private long failedAt;
    private long partialAt;
    private long partialAnswers;
    /** Says how it was read, unless every scrape of every replica was. */
    private Optional<String> howRead = Optional.empty();

    private Optional<String> aboutSurvey = Optional.empty();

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
        this.listener = listener;
        this.api = new QueryApi(http.endpointOrProblem(source));
        ClusterState cluster = new ClusterState(api, profiles.platform(), source.name());
        this.merger = new ScrapeMerger(source, direct, cluster::declared, listener);
        this.reader = new ScrapeReader(cluster, merger);
        this.surveyor = new Surveyor(api, profiles, config, new Summaries(ranking));
    }

    /** Reads a past span. Of a large fleet, it reads the worst replicas in full and summarises the others. */
    public void read(Span span) throws ProblemException {
        try {
            Survey found = adopt(surveyor.ofPast(span));
            reader.pull(found, found.wanted(), span, reader.density(found), () -> true);
            fillInSummaries(found, span, () -> true);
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
            for (EvaluationTimes part : new EvaluationTimes(span.widened(3 * step, 0), step)
                    .slices(Surveyor.SUMMARIES_AT_ONCE / all.size())) {
                surveyor.summaries.forEachTime(
                        found, all, part, true, time -> merger.summaries(all.keySet(), surveyor.summaries, time));
            }
            return step;
        } catch (IOException failed) {
            throw api.problem(failed);
        }
    }

    /** Gives the last hour, for as long as {@code inTime} holds, and then hands the site's own targets back. */
    public void fillIn(long now, BooleanSupplier inTime) throws ProblemException {
        try {
            Survey found = adopt(surveyor.ofPresent(now, Set.of(), false, isAfterOutage(now)));
            double density = reader.density(found);
            double summarised = (double) summarised(found).size() * Summaries.SERIES_EACH / Summaries.EVERY;
            long reach = (long) Math.min(FILL_IN, MOST_SAMPLES / (density + summarised));
            Span past = new Span(now - Math.max(LEAST_FILL_IN, reach), now);
            // Finding a large fleet can use up all the time, and without these minutes no replica has a baseline.
            reader.pull(found, found.wanted(), past, density, reach <= LEAST_FILL_IN ? () -> true : inTime);
            readUpTo = now;
            try {
                surveyBegan = fillInSummaries(found, past, inTime) ? now : 0;
            } catch (IOException failed) {
                surveyor.summariesFailed(failed);
                howRead = surveyor.warning(summarised(found));
                surveyBegan = now;
            }
        } catch (IOException failed) {
            throw api.problem(failed);
        } finally {
            merger.filledIn().forEach(name -> listener.input(new Input.SourceChanged(now, name, false)));
        }
    }

    /** Gives what is new. {@code needed} names the replicas that must have detail, such as the one on the screen. */
    public void poll(long now, Predicate<String> needed) throws ProblemException {
        try {
            Set<Instance> shown = merger.instancesOf(needed);
            if (surveying.isIdle() && isSurveyDue(now, shown)) {
                boolean afterOutage = isAfterOutage(now);
                surveyBegan = now;
                surveying.start(() -> surveyor.ofPresent(now, shown, true, afterOutage));
            }
            do {
                Optional<Survey> fresh = awaitSurvey();
                if (fresh.isPresent()) {
                    catchUp(fresh.get(), now);
                }
            } while (survey == null);
            if (surveying.runningMillis() > surveyPeriod(survey) / 2
                    && !summarised(survey).isEmpty()) {
                aboutSurvey = Optional.of(
                        "Its summaries are slow, and Kvetch is still waiting for them. Until they come, the summarised replicas can show as stale, or not at all.");
            }
            // After an outage of Prometheus, or a sleep, the gap is read too.
            pullLive(survey, survey.wanted(), new Span(resumeFrom(now, 15 * MINUTE), now));
            readUpTo = now;
            dropSilent(survey, now);
        } catch (IOException failed) {
            failedAt = now;
            // What has changed meanwhile is looked for as soon as it answers again.
            surveyBegan = 0;
            throw api.problem(failed);
        }
    }

    /** How long to wait before asking again: there is nothing new before the next scrape. */
    public Duration pause(Duration least) {
        return Duration.ofMillis(
                Math.max(least.toMillis(), Math.min(10_000, merger.cadence().orElse(3000) / 3)));
    }

    public List<String> warnings() {
        return Stream.of(api.takeWarnings().stream(), howRead.stream(), aboutSurvey.stream())
                .flatMap(some -> some)
                .toList();
    }

    @Override
    public void close() {
        surveying.close();
    }

    void readInPart(String how) {
        howRead = Optional.of(how);
    }

    /** While there are scrapes to read, it is they that tell whether Prometheus answers. */
    private Optional<Survey> awaitSurvey() throws IOException {
        try {
            return surveying.await(PATIENCE);
        } catch (IOException failed) {
            if (survey == null || survey.wanted().stream().allMatch(merger::isDirect)) {
                throw failed;
            }
            aboutSurvey =
                    Optional.of("The search for its replicas failed, so new ones are not found and none is summarised: "
                            + api.problem(failed).problem().message());
            return Optional.empty();
        }
    }

    private boolean isSurveyDue(long now, Set<Instance> needed) {
        Survey last = survey;
        return last == null
                || Math.abs(now - surveyBegan) >= surveyPeriod(last)
                || needed.stream()
                        .anyMatch(one -> last.engines().containsKey(one)
                                && !last.detailed().contains(one));
    }

    /** Surveys get half of the server's time at most. */
    private long surveyPeriod(Survey last) {
        return Math.max(last.engines().isEmpty() ? Summaries.EVERY / 10 : Summaries.EVERY, 2 * surveying.tookMillis());
    }

    private boolean isAfterOutage(long now) {
        return now - failedAt < 2 * MINUTE;
    }

    private long resumeFrom(long now, long furthest) {
        return Math.max(now - furthest, Math.min(now, readUpTo) - OVERLAP);
    }

    private Survey adopt(Survey fresh) {
        Set<Instance> before = survey == null ? Set.of() : survey.detailed();
        fresh.engines().keySet().stream()
                .filter(one -> fresh.detailed().contains(one) != before.contains(one) && !merger.isDirect(one))
                .forEach(one -> merger.forgetPast(one, fresh.time()));
        survey = fresh;
        howRead = surveyor.warning(summarised(fresh));
        return fresh;
    }

    /** Gives a survey's summaries, and the last minutes of the replicas that it has newly chosen. */
    private void catchUp(Survey fresh, long now) throws IOException {
        Set<Instance> before = survey == null ? Set.of() : Set.copyOf(survey.wanted());
        List<Instance> others = summarised(adopt(fresh));
        if (surveyor.hasSummaries()) {
            merger.summaries(others, surveyor.summaries, fresh.time());
        }
        aboutSurvey = Optional.of(surveyPeriod(fresh))
                .filter(period -> period > Summaries.EVERY && !others.isEmpty() && surveyor.hasSummaries())
                .map(period -> "Its summaries are slow, so the figures of the summarised replicas are up to "
                        + Unit.SECONDS.format((period + surveying.tookMillis()) / 1000.0)
                        + " old, and can show as stale.");
        pullLive(
                fresh,
                fresh.wanted().stream().filter(one -> !before.contains(one)).toList(),
                new Span(now - 10 * MINUTE, resumeFrom(now, 10 * MINUTE)));
    }

    private void pullLive(Survey known, List<Instance> instances, Span span) throws IOException {
        reader.pull(
                known, instances.stream().filter(one -> !merger.isDirect(one)).toList(), span, 0, () -> true);
    }

    private void dropSilent(Survey known, long now) {
        long partial = api.partialAnswers();
        partialAt = partial > partialAnswers ? now : partialAt;
        partialAnswers = partial;
        long silentSince = now
                - Math.max(
                        known.engines().size() > config.detail() ? 3 * surveyPeriod(known) : 30_000,
                        3 * merger.cadence().orElse(MINUTE) + OVERLAP);
        // While Prometheus was down it scraped nothing, and that silence is no sign that a replica has left.
        // Nor is its absence from a partial answer.
        merger.retain(known::holds, Math.max(failedAt, partialAt) > silentSince ? 0 : silentSince, now);
    }

    private List<Instance> summarised(Survey known) {
        Set<Instance> direct = merger.directInstances();
        return known.engines().keySet().stream()
                .filter(one -> !known.detailed().contains(one) && !direct.contains(one))
                .toList();
    }

    /**
     * If only the worst replicas had a past, the fleet's totals would jump at the moment of connecting.
     *
     * @return whether it came as far as the span's end
     */
    private boolean fillInSummaries(Survey known, Span past, BooleanSupplier inTime) throws IOException {
        List<Instance> others = summarised(known);
        if (others.isEmpty()) {
            return true;
        }
        Summaries summaries = surveyor.summaries;
        try {
            for (EvaluationTimes part : surveyor.times(past.widened(0, -Summaries.EVERY / 2))) {
                if (inTime.getAsBoolean()) {
                    summaries.forEachTime(
                            known.queries(),
                            known.engines(),
                            part,
                            true,
                            time -> merger.summaries(others, summaries, time));
                }
            }
        } catch (QueryApi.TooLarge tooLarge) {
            // Current summaries are still useful without the past ones.
        }
        if (!inTime.getAsBoolean()) {
            return false;
        }
        summaries.update(known.queries(), known.engines(), past.to(), true);
        merger.summaries(others, summaries, past.to());
        howRead = surveyor.warning(others);
        return true;
    }
}
