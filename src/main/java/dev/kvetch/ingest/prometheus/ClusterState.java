package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.Platform;
import dev.kvetch.config.site.Declared;
import dev.kvetch.ingest.discovery.Declarations;
import dev.kvetch.ingest.discovery.Discovery;
import dev.kvetch.ingest.prometheus.QueryApi.Series;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What kube-state-metrics says about the engines' pods, where the Prometheus holds it: nodes, images, rollouts and scaling. */
final class ClusterState {
    private static final long REFRESH_MILLIS = 30_000;
    /** Enough for two samples at any usual scrape interval. */
    private static final long LOOK_BACK_MILLIS = 300_000;

    private static final int MOST_AT_ONCE = 50;

    /** A pod or a workload. The namespace is empty where a target has no such label. */
    private record Name(String namespace, String name) {
        static Name of(Series series, String label) {
            return new Name(own(series, "namespace"), own(series, label));
        }

        boolean covers(Name found) {
            return name.equals(found.name) && (namespace.isEmpty() || namespace.equals(found.namespace));
        }
    }

    private final QueryApi api;
    private final Platform platform;
    private final String source;
    private Set<String> held = Set.of();
    private final Map<Name, Map<String, String>> pods = new HashMap<>();
    private long describedAt;
    private long changesUpTo;

    /** @param source the name that its events go under */
    ClusterState(QueryApi api, Platform platform, String source) {
        this.api = api;
        this.platform = platform;
        this.source = source;
    }

    /** @param metrics the names of all that the Prometheus holds */
    void holds(Set<String> metrics) {
        held = metrics;
    }

    /** A target's own labels outrank what is known of its pod. */
    Declared declared(Map<String, String> labels) {
        return Declarations.ofLabels(labels, platform)
                .over(Declarations.ofLabels(pods.getOrDefault(podOf(labels), Map.of()), platform));
    }

    /** When, well into the span, one of these pods first has another image under the same name; else the span's end. */
    long steadyUntil(List<Map<String, String>> targets, Span span) throws IOException {
        if (span.length().toMillis() <= 2 * REFRESH_MILLIS) {
            return span.to();
        }
        List<Name> named = targets.stream()
                .map(ClusterState::podOf)
                .filter(pod -> !pod.name().isEmpty())
                .toList();
        return query(platform.containerSeries(), "pod", named, span).stream()
                .filter(one -> one.times().length > 0)
                .collect(Collectors.groupingBy(
                        one -> List.of(Name.of(one, "pod"), own(one, "container")),
                        Collectors.toMap(one -> one.label("image"), one -> one.times()[0], Math::min)))
                .values()
                .stream()
                .flatMap(images -> images.values().stream().sorted().skip(1))
                .filter(time -> time > span.from() + REFRESH_MILLIS)
                .mapToLong(time -> time - 1)
                .min()
                .orElse(span.to());
    }

    /** Looks these targets' pods up, and returns the changes to their workloads that it has not returned before. Each names its pods. */
    List<Event> update(List<Map<String, String>> targets, Span span) throws IOException {
        Map<Name, String> containers = new LinkedHashMap<>();
        targets.forEach(labels -> containers.put(podOf(labels), labels.getOrDefault("container", "")));
        containers.keySet().removeIf(pod -> pod.name().isEmpty());
        if (!held.contains(platform.podSeries())
                || containers.isEmpty()
                || (pods.keySet().containsAll(containers.keySet()) && span.to() - describedAt < REFRESH_MILLIS)) {
            return List.of();
        }
        try {
            describe(containers, span);
            return changes(span);
        } catch (QueryApi.TooLarge tooLarge) {
            // The engines can be watched without it.
            return List.of();
        }
    }

    private void describe(Map<Name, String> containers, Span span) throws IOException {
        if (pods.size() > 2 * Discovery.MOST_TARGETS) {
            pods.clear();
        }
        describedAt = Math.max(describedAt, span.to());
        Span recent = span.widened(LOOK_BACK_MILLIS, 0);
        List<Series> placed = query(platform.podSeries(), "pod", containers.keySet(), recent);
        List<Series> running = query(platform.containerSeries(), "pod", containers.keySet(), recent);
        containers.forEach((pod, container) -> {
            Map<String, String> labels = pods.computeIfAbsent(pod, unused -> new HashMap<>());
            newest(of(pod, "pod", placed)).ifPresent(info -> {
                labels.put("node", own(info, "node"));
                ownerOf(pod, info.label("created_by_kind")).ifPresent(owner -> labels.put("workload", owner));
            });
            List<Series> its = of(pod, "pod", running);
            boolean alone =
                    its.stream().map(one -> own(one, "container")).distinct().count() == 1;
            newest(its.stream()
                            .filter(one -> alone || own(one, "container").equals(container))
                            .toList())
                    .ifPresent(info -> labels.put(Placement.IMAGE, info.label("image")));
        });
    }

    private Optional<String> ownerOf(Name pod, String createdBy) {
        return createdBy.isEmpty() || createdBy.equals("<none>")
                ? Optional.empty()
                : platform.workloads().stream()
                        .flatMap(kind -> kind.ownerOf(pod.name()).stream())
                        .findFirst();
    }

    private List<Event> changes(Span span) throws IOException {
        long after = changesUpTo == 0 ? span.from() : changesUpTo;
        if (span.to() <= after) {
            return List.of();
        }
        Span asked = new Span(Math.max(after, span.from() - LOOK_BACK_MILLIS) - LOOK_BACK_MILLIS, span.to());
        List<Event> changes = new ArrayList<>();
        long newest = after;
        for (Platform.Workload kind : platform.workloads()) {
            Set<Name> owners = pods.keySet().stream()
                    .flatMap(pod -> kind.ownerOf(pod.name()).map(owner -> new Name(pod.namespace(), owner)).stream())
                    .collect(Collectors.toSet());
            List<Series> wanted = query(kind.wanted(), kind.label(), owners, asked);
            List<Series> present = query(kind.present(), kind.label(), owners, asked);
            List<Series> updated = query(kind.updated(), kind.label(), owners, asked);
            for (Name owner : owners) {
                String words = kind.kind() + " " + Text.line(owner.name(), 120);
                NavigableMap<Long, Double> sizes = samples(of(owner, kind.label(), wanted));
                List<Event> its = new ArrayList<>();
                scaling(words, sizes, its);
                rollouts(
                        words,
                        samples(of(owner, kind.label(), present)),
                        samples(of(owner, kind.label(), updated)),
                        its);
                List<String> owned = pods.keySet().stream()
                        .filter(pod -> pod.namespace().equals(owner.namespace())
                                && kind.ownerOf(pod.name()).equals(Optional.of(owner.name())))
                        .map(Name::name)
                        .sorted()
                        .toList();
                its.forEach(change -> changes.add(change.concerning(owned)));
                newest = Math.max(newest, sizes.isEmpty() ? after : sizes.lastKey());
            }
        }
        // A sample is stamped before it is stored, so the next look begins at the last one seen and not at the present.
        changesUpTo = newest;
        return changes.stream()
                .filter(change -> change.time() > after && change.time() <= changesUpTo)
                .toList();
    }

    private void scaling(String workload, NavigableMap<Long, Double> wanted, List<Event> changes) {
        wanted.forEach((time, size) -> {
            Map.Entry<Long, Double> before = wanted.lowerEntry(time);
            if (before != null && !before.getValue().equals(size)) {
                changes.add(new Event(
                        time,
                        source,
                        Event.Kind.SCALING,
                        workload + " was scaled from " + before.getValue().longValue() + " to "
                                + Text.count(size.longValue(), "replica")));
            }
        });
    }

    private void rollouts(
            String workload,
            NavigableMap<Long, Double> present,
            NavigableMap<Long, Double> updated,
            List<Event> changes) {
        Boolean wasRolling = null;
        for (Map.Entry<Long, Double> all : present.entrySet()) {
            Double replaced = updated.get(all.getKey());
            if (replaced != null) {
                boolean rolling = replaced < all.getValue();
                if (wasRolling != null && rolling != wasRolling) {
                    changes.add(new Event(
                            all.getKey(),
                            source,
                            Event.Kind.ROLLOUT,
                            workload
                                    + (rolling
                                            ? " began to replace its pods"
                                            : " has no pod of an older revision left")));
                }
                wasRolling = rolling;
            }
        }
    }

    private List<Series> query(String metric, String label, Collection<Name> names, Span span) throws IOException {
        List<String> values = names.stream().map(Name::name).distinct().sorted().toList();
        List<Series> found = new ArrayList<>();
        for (int from = 0; held.contains(metric) && from < values.size(); from += MOST_AT_ONCE) {
            List<String> some = values.subList(from, Math.min(values.size(), from + MOST_AT_ONCE));
            for (String spelling : label.equals("pod") ? List.of(label, "exported_" + label) : List.of(label)) {
                found.addAll(api.query(
                        metric + LabelMatcher.selector(Stream.of(LabelMatcher.anyOf(spelling, some))) + "["
                                + (span.length().toSeconds() + 1) + "s]",
                        span.to()));
            }
        }
        return found;
    }

    /** None when the name is used in several namespaces or clusters, and nothing tells which is meant. */
    private static List<Series> of(Name name, String label, List<Series> all) {
        List<Series> found =
                all.stream().filter(one -> name.covers(Name.of(one, label))).toList();
        return found.stream()
                                .map(one -> List.of(own(one, "namespace"), one.label("cluster")))
                                .distinct()
                                .count()
                        > 1
                ? List.of()
                : found;
    }

    private static Optional<Series> newest(List<Series> series) {
        return series.stream()
                .filter(one -> one.times().length > 0)
                .max(Comparator.comparingLong(one -> one.times()[one.times().length - 1]));
    }

    /** Of one exporter, since two that report the same workload see a change at different moments. */
    private static NavigableMap<Long, Double> samples(List<Series> series) {
        NavigableMap<Long, Double> samples = new TreeMap<>();
        series.stream()
                .max(Comparator.<Series>comparingInt(one -> one.times().length)
                        .thenComparing(one -> one.label("instance")))
                .ifPresent(one -> IntStream.range(0, one.times().length)
                        .filter(i -> Double.isFinite(one.values()[i]))
                        .forEach(i -> samples.put(one.times()[i], one.values()[i])));
        return samples;
    }

    private static Name podOf(Map<String, String> labels) {
        return new Name(labels.getOrDefault("namespace", ""), labels.getOrDefault("pod", ""));
    }

    /** Prometheus renames a label of the series that its target has too. */
    private static String own(Series series, String label) {
        return series.labels().getOrDefault("exported_" + label, series.label(label));
    }
}
