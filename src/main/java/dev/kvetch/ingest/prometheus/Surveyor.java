package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.SummaryFigures;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Finds the engines and GPU exporters that a Prometheus holds, and chooses those to read in full. One thread at a time. */
final class Surveyor {
    static final int SUMMARIES_AT_ONCE = 5000;
    private static final long MINUTE = 60_000;
    /** An engine that died longer ago than this cannot be told from any other target that is down. */
    private static final long DEAD_REMEMBERED = 6 * 60 * MINUTE;
    /** A long span is summarised at about this many times. */
    private static final int MOST_EVALUATIONS = 120;

    final Summaries summaries;
    private final QueryApi api;
    private final Profiles profiles;
    private final DiscoveryConfig config;
    private final DetailSelector selector;

    private Map<Instance, Profile> engines = Map.of();
    private Set<Instance> exporters = Set.of();
    private Set<String> names = Set.of();
    private boolean first = true;
    private UndiagnosedReplicas undiagnosed;
    private Optional<Problem> summariesFault = Optional.empty();

    Surveyor(QueryApi api, Profiles profiles, DiscoveryConfig config, Summaries summaries) {
        this.api = api;
        this.profiles = profiles;
        this.config = config;
        this.summaries = summaries;
        this.selector = new DetailSelector(config.detail());
        this.undiagnosed = new UndiagnosedReplicas(false, summaries::score);
    }

    /**
     * @param needed those that must be read in full, such as the one on the screen
     * @param whole false when the summaries serve only to rank the replicas
     * @param afterOutage whether Prometheus may have scraped nothing lately, so that a missing engine has not left
     */
    Survey ofPresent(long now, Set<Instance> needed, boolean whole, boolean afterOutage) throws IOException {
        long partialBefore = api.partialAnswers();
        Span span = new Span(now - 5 * MINUTE, now);
        FleetQueries queries = find(span, afterOutage);
        summariesFault = Optional.empty();
        if (tooMany()) {
            try {
                summaries.update(queries, engines, now, whole);
            } catch (IOException failed) {
                summariesFailed(failed);
            }
        }
        return choose(
                queries,
                span,
                needed,
                summaries::score,
                instance -> tooMany() && summaries.isDown(instance),
                partialBefore);
    }

    /** Ranks each replica by its worst moment in the span. */
    Survey ofPast(Span span) throws IOException {
        long partialBefore = api.partialAnswers();
        FleetQueries queries = find(span, false);
        Map<Instance, Double> worst = new HashMap<>();
        Set<Instance> everDown = new HashSet<>();
        for (EvaluationTimes part : tooMany() ? times(span) : List.<EvaluationTimes>of()) {
            summaries.forEachTime(
                    queries,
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
        ToDoubleFunction<Instance> score = instance -> worst.getOrDefault(instance, 0.0);
        undiagnosed = new UndiagnosedReplicas(true, score);
        // A replica that was unhealthy and then died is ranked among the unhealthy ones.
        return choose(
                queries,
                span,
                Set.of(),
                score,
                instance ->
                        everDown.contains(instance) && score.applyAsDouble(instance) < SummaryFigures.UNHEALTHY_SCORE,
                partialBefore);
    }

    /** The summaries are the heaviest queries, and the replicas that are read in full do without them. */
    void summariesFailed(IOException failure) {
        summariesFault = Optional.of(api.problem(failure).problem());
    }

    boolean hasSummaries() {
        return summariesFault.isEmpty();
    }

    /** Empty when every replica is read in full. */
    Optional<String> warning(List<Instance> summarised) {
        if (!tooMany()) {
            return Optional.empty();
        }
        int chosen = selector.chosen().size();
        if (summariesFault.isPresent()) {
            return Optional.of("It has " + engines.size() + " replicas, and " + chosen + (chosen == 1 ? " is" : " are")
                    + " read in full. The others have no current figures and are left out of the totals, since their summaries could not be read: "
                    + summariesFault.get().message());
        }
        return Optional.of("It has " + engines.size() + " replicas. The " + chosen
                + (chosen == 1 ? " that is worst or on the screen is" : " that are worst or on the screen are")
                + " read in full and diagnosed." + undiagnosed.sentence(summarised, summaries));
    }

    /** The times at which a span is summarised, in parts that one query can give. */
    List<EvaluationTimes> times(Span span) {
        long step = Summaries.EVERY * Math.max(1, span.length().toMillis() / Summaries.EVERY / MOST_EVALUATIONS);
        return new EvaluationTimes(span, step).slices(SUMMARIES_AT_ONCE / engines.size());
    }

    /** Finds the engines, and takes them all for detailed. */
    Survey ofAll(Span span) throws IOException {
        FleetQueries queries = find(span, false);
        return new Survey(
                span.to(),
                queries,
                engines,
                engines.keySet(),
                engines.isEmpty() ? Set.of() : queries.exporters(span, Optional.empty()));
    }

    private boolean tooMany() {
        return engines.size() > config.detail();
    }

    private FleetQueries find(Span span, boolean afterOutage) throws IOException {
        long partialBefore = api.partialAnswers();
        Set<String> held = new HashSet<>(api.metricNames(span.widened(first ? DEAD_REMEMBERED : 10 * MINUTE, 0)));
        if (api.partialAnswers() > partialBefore) {
            held.addAll(names);
        }
        FleetQueries queries = new FleetQueries(api, profiles, LabelMatcher.parse(config.selector()), held, 0);
        Map<Instance, Profile> found = new LinkedHashMap<>(queries.engines(span));
        // One that is down has no series of its own after a while, and must not vanish for that.
        if (first) {
            try {
                queries.deadEngines(new Span(Math.min(span.from(), span.to() - DEAD_REMEMBERED), span.to()))
                        .forEach(found::putIfAbsent);
            } catch (QueryApi.TooLarge tooLarge) {
                // The engines that answer can be watched without the list of dead ones.
            }
        } else if (!engines.isEmpty()) {
            queries.down(Optional.of(Instance.jobs(engines.keySet())), EvaluationTimes.only(span.to())).stream()
                    .map(Instance::of)
                    .forEach(instance -> Optional.ofNullable(engines.get(instance))
                            .ifPresent(profile -> found.putIfAbsent(instance, profile)));
        }
        if (api.partialAnswers() > partialBefore || afterOutage) {
            engines.forEach(found::putIfAbsent);
        }
        first = false;
        names = held;
        engines = found;
        return queries;
    }

    /** Chooses the replicas that are read in full, and with them the exporters of their GPUs. */
    private Survey choose(
            FleetQueries queries,
            Span span,
            Set<Instance> needed,
            ToDoubleFunction<Instance> score,
            Predicate<Instance> down,
            long partialBefore)
            throws IOException {
        selector.choose(engines.keySet(), needed, score, down, span.to());
        Set<Instance> chosen = new LinkedHashSet<>(selector.chosen());
        Set<Instance> found = queries.exporters(span, Optional.empty());
        if (tooMany()) {
            Set<String> hosts = chosen.stream().map(Instance::host).collect(Collectors.toSet());
            Set<Instance> ofPods = queries.exporters(
                    span,
                    Optional.of(chosen.stream()
                            .map(summaries::pod)
                            .filter(pod -> !pod.isEmpty())
                            .toList()));
            found.removeIf(exporter -> !ofPods.contains(exporter) && !hosts.contains(exporter.host()));
        }
        if (api.partialAnswers() > partialBefore) {
            found.addAll(exporters);
        }
        exporters = found;
        return new Survey(span.to(), queries, engines, chosen, found);
    }
}
