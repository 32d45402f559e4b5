package dev.kvetch.ingest.prometheus;

import dev.kvetch.model.status.SummaryFigures;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses which replicas of a large fleet are read in full: those that are needed, and then the worst. */
final class DetailSelector {
    /** A healthy replica stays selected for this long, so that the selection is steady. */
    private static final long KEPT_MILLIS = 300_000;

    private final int limit;
    private final Map<Instance, Long> since = new LinkedHashMap<>();

    DetailSelector(int limit) {
        this.limit = limit;
    }

    Set<Instance> chosen() {
        return Collections.unmodifiableSet(since.keySet());
    }

    /** Unreachable replicas have a limit of their own, so that they cannot displace unhealthy ones. */
    void choose(
            Set<Instance> all,
            Set<Instance> needed,
            ToDoubleFunction<Instance> score,
            Predicate<Instance> down,
            long now) {
        Map<Instance, Double> priorities = all.stream()
                .collect(Collectors.toMap(
                        Function.identity(),
                        one -> (needed.contains(one) ? 1e9 : 0) + priority(one, score.applyAsDouble(one), now)));
        Set<Instance> chosen = Stream.of(down.negate(), down)
                .flatMap(kind -> all.stream()
                        .filter(kind)
                        .sorted(Comparator.comparingDouble((Instance one) -> priorities.getOrDefault(one, 0.0))
                                .reversed())
                        .limit(limit))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        since.keySet().retainAll(chosen);
        chosen.forEach(one -> since.putIfAbsent(one, now));
    }

    /** An unhealthy replica comes before any healthy one. Once selected, it is displaced only by twice its score. */
    private double priority(Instance instance, double score, long now) {
        Long held = since.get(instance);
        if (score >= SummaryFigures.UNHEALTHY_SCORE) {
            return 1 + (held == null ? score : 2 * score);
        }
        if (held == null) {
            return score;
        }
        return score + (now - held < KEPT_MILLIS ? 0.9 : 0.3);
    }
}
