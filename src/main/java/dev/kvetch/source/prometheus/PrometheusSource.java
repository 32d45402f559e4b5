package dev.kvetch.source.prometheus;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.Span;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import dev.kvetch.profile.Finder;
import dev.kvetch.profile.LabelMatcher;
import dev.kvetch.profile.Profile;
import dev.kvetch.profile.Profiles;
import dev.kvetch.profile.Target;
import dev.kvetch.source.Entry;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    /** What one fill-in may pull. A large or finely scraped fleet gets less than the hour. */
    private static final double MOST_SAMPLES = 4e6;

    private static final double SAMPLES_AT_ONCE = 4e5;
    private static final int SUMMARIES_AT_ONCE = 10_000;
    private static final long SURVEY_MILLIS = Summaries.EVERY;
    /** A scrape is stamped when it begins, and stored when it ends. */
    private static final long OVERLAP = 15_000;
    /** A replica that has been given detail keeps it so long, unless the room is needed for one that is ill. */
    private static final long DETAIL_KEPT = 5 * MINUTE;

    public interface Listener {
        /** All that there are now. It comes before any scrape of a new one. */
        void targets(List<Target> found, long time);

        void entry(Entry entry);
    }

    private final Profiles profiles;
    private final Finder finder;
    private final QueryApi api;
    private final Relay relay;
    private final Listener listener;
    private final Summaries summaries = new Summaries();
    private final Map<Instance, Long> detailedSince = new LinkedHashMap<>();
    private Map<Instance, Profile> engines = Map.of();
    private Set<Instance> exporters = Set.of();
    private @Nullable Catalogue catalogue;
    private long surveyed;
    private long readUpTo;

    /** @param direct the site's own targets. Their past is given under their names, and their present is left to them. */
    public PrometheusSource(Target source, List<Target> direct, Http http, Profiles profiles, Listener listener)
            throws ProblemException {
        this.profiles = profiles;
        this.finder = source.finder().orElseThrow();
        this.api = new QueryApi(http.endpointOrProblem(source));
        this.relay = new Relay(source, direct, listener);
        this.listener = listener;
    }

    /** Gives a past span whole. Of too many replicas, those that were worst at its end. */
    public void read(Span span) throws ProblemException {
        try {
            survey(span, name -> false);
            pull(wanted(), span, samplesPerMilli(span.to()), () -> true);
        } catch (IOException failed) {
            throw api.problem(failed);
        }
    }

    /** Gives the last hour, for as long as {@code inTime} holds, and then hands the site's own targets back. */
    public void fillIn(long now, BooleanSupplier inTime) throws ProblemException {
        try {
            survey(new Span(now - 5 * MINUTE, now), name -> false);
            double density = samplesPerMilli(now);
            Span past = new Span(now - (long) Math.max(5 * MINUTE, Math.min(FILL_IN, MOST_SAMPLES / density)), now);
            pull(wanted(), past, density, inTime);
            fillInSummaries(past, inTime);
            readUpTo = now;
        } catch (IOException failed) {
            throw api.problem(failed);
        } finally {
            relay.filledIn().forEach(name -> listener.entry(new Entry.Seam(now, name, false)));
        }
    }

    /** Gives what is new. {@code needed} names the replicas that must have detail, such as the one on the screen */
    public void poll(long now, Predicate<String> needed) throws ProblemException {
        try {
            boolean lacking = !detailedSince
                    .keySet()
                    .containsAll(relay.instancesOf(needed).stream()
                            .filter(engines::containsKey)
                            .toList());
            if (catalogue == null
                    || Math.abs(now - surveyed) >= (engines.isEmpty() ? SURVEY_MILLIS / 10 : SURVEY_MILLIS)
                    || lacking) {
                Set<Instance> before = Set.copyOf(wanted());
                survey(new Span(now - 5 * MINUTE, now), needed);
                relay.summaries(summarised(), summaries, now);
                pull(
                        wanted().stream()
                                .filter(instance -> !before.contains(instance) && !relay.isDirect(instance))
                                .toList(),
                        new Span(now - 10 * MINUTE, now - OVERLAP),
                        0,
                        () -> true);
            }
            // After an outage of Prometheus, or a sleep, the gap is read too.
            pull(
                    wanted().stream()
                            .filter(instance -> !relay.isDirect(instance))
                            .toList(),
                    new Span(Math.max(now - 15 * MINUTE, Math.min(now, readUpTo) - OVERLAP), now),
                    0,
                    () -> true);
            readUpTo = now;
            relay.retain(
                    instance -> engines.containsKey(instance) || exporters.contains(instance),
                    now
                            - Math.max(
                                    engines.size() > finder.detail() ? 3 * SURVEY_MILLIS : 30_000,
                                    3 * relay.cadence().orElse(MINUTE) + OVERLAP),
                    now);
        } catch (IOException failed) {
            throw api.problem(failed);
        }
    }

    /** How long to wait before asking again: there is nothing new before the next scrape. */
    public Duration pause(Duration least) {
        return Duration.ofMillis(
                Math.max(least.toMillis(), Math.min(10_000, relay.cadence().orElse(3000) / 3)));
    }

    public List<String> warnings() {
        Stream<String> detail = engines.size() > finder.detail()
                ? Stream.of("It holds " + engines.size() + " replicas. The " + detailedSince.size()
                        + " that are worst or on the screen are read whole and diagnosed.")
                : Stream.empty();
        return Stream.concat(api.takeWarnings().stream(), detail).toList();
    }

    private List<Instance> wanted() {
        return Stream.concat(detailedSince.keySet().stream(), exporters.stream())
                .distinct()
                .toList();
    }

    private void survey(Span span, Predicate<String> needed) throws IOException {
        Catalogue fresh =
                new Catalogue(api, profiles, LabelMatcher.parse(finder.selector()), span.widened(10 * MINUTE, 0));
        Map<Instance, Profile> found = new LinkedHashMap<>(fresh.engines(span));
        // One that is down has no series of its own after a while, and must not vanish for that.
        if (!engines.isEmpty()) {
            fresh.down(engines.keySet().stream().map(Instance::job).distinct().toList(), span.to()).stream()
                    .map(Instance::of)
                    .forEach(instance -> Optional.ofNullable(engines.get(instance))
                            .ifPresent(profile -> found.putIfAbsent(instance, profile)));
        }
        if (api.wasPartial()) {
            engines.forEach(found::putIfAbsent);
        }
        catalogue = fresh;
        engines = found;
        surveyed = span.to();
        detailedSince.keySet().retainAll(found.keySet());
        boolean tooMany = found.size() > finder.detail();
        if (tooMany) {
            summaries.update(fresh, found, span.to());
        }
        choose(relay.instancesOf(needed), span.to());
        Set<String> hosts = detailedSince.keySet().stream().map(Instance::host).collect(Collectors.toSet());
        exporters = fresh.exporters(span, Optional.empty());
        if (tooMany) {
            Set<Instance> ofPods = fresh.exporters(
                    span,
                    Optional.of(detailedSince.keySet().stream()
                            .map(summaries::pod)
                            .filter(pod -> !pod.isEmpty())
                            .toList()));
            exporters = exporters.stream()
                    .filter(exporter -> ofPods.contains(exporter) || hosts.contains(exporter.host()))
                    .collect(Collectors.toSet());
        }
    }

    private List<Instance> summarised() {
        Set<Instance> direct = relay.directInstances();
        return engines.keySet().stream()
                .filter(instance -> !detailedSince.containsKey(instance) && !direct.contains(instance))
                .toList();
    }

    /** With a past for the worst alone, the fleet's totals would seem to leap at the moment of connecting. */
    private void fillInSummaries(Span past, BooleanSupplier inTime) throws IOException {
        List<Instance> others = summarised();
        if (others.isEmpty()) {
            return;
        }
        Catalogue known = requireNonNull(catalogue);
        long slice = SURVEY_MILLIS * Math.max(1, SUMMARIES_AT_ONCE / engines.size());
        try {
            for (long from = past.from(), end = past.to() - SURVEY_MILLIS / 2;
                    from < end && inTime.getAsBoolean();
                    from += slice) {
                summaries.goThrough(
                        known,
                        engines,
                        new Span(from, Math.min(end, from + slice)),
                        time -> relay.summaries(others, summaries, time));
            }
        } catch (QueryApi.TooLarge tooLarge) {
            // The present is still worth having.
        }
        summaries.update(known, engines, past.to());
        relay.summaries(others, summaries, past.to());
    }

    /** Those that are needed, then the worst. One that has detail keeps it while it is ill, so that the choice is steady. */
    private void choose(Set<Instance> needed, long now) {
        ToDoubleFunction<Instance> claim = instance -> (needed.contains(instance) ? 1e6 : 0)
                + summaries.badness(instance)
                + (!detailedSince.containsKey(instance)
                        ? 0
                        : summaries.badness(instance) >= 1
                                ? 1000
                                : now - detailedSince.getOrDefault(instance, now) < DETAIL_KEPT ? 0.9 : 0.3);
        Set<Instance> chosen = engines.keySet().stream()
                .sorted(Comparator.comparingDouble(claim).reversed())
                .limit(finder.detail())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        engines.keySet().stream()
                .filter(instance ->
                        chosen.contains(instance) != detailedSince.containsKey(instance) && !relay.isDirect(instance))
                .forEach(instance -> relay.startAfresh(instance, now));
        detailedSince.keySet().retainAll(chosen);
        chosen.forEach(instance -> detailedSince.putIfAbsent(instance, now));
    }

    private double samplesPerMilli(long end) throws IOException {
        List<Instance> few = wanted().stream().limit(3).toList();
        double samples = requireNonNull(catalogue).samples(few, new Span(end - 2 * MINUTE, end)).stream()
                .mapToDouble(series -> series.times().length)
                .sum();
        // Where that finds nothing, a vLLM that is scraped each second is assumed.
        return (samples > 0 ? samples / few.size() / 2 / MINUTE : 0.25) * Math.max(1, wanted().size());
    }

    /** In slices of time, oldest first, so that memory stays flat and peers are seen side by side. */
    private void pull(List<Instance> instances, Span span, double density, BooleanSupplier inTime) throws IOException {
        long slice = density == 0 ? 2 * MINUTE : (long) Math.max(10_000, Math.min(FILL_IN, SAMPLES_AT_ONCE / density));
        for (long from = span.from(); from < span.to() && !instances.isEmpty() && inTime.getAsBoolean(); ) {
            Span part = new Span(from, Math.min(span.to(), from + slice));
            try {
                relay.samples(requireNonNull(catalogue).samples(instances, part), part, span.to());
                from = part.to();
            } catch (QueryApi.TooLarge tooLarge) {
                if (slice < 2000) {
                    throw tooLarge;
                }
                slice /= 2;
            }
        }
    }
}
