package dev.kvetch.ingest.prometheus;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.config.profile.LabelRole;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.profile.Selector;
import dev.kvetch.ingest.prometheus.QueryApi.Series;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The queries for one Prometheus, with metric names spelt as it stores them. */
final class FleetQueries {
    private static final int LONGEST_SELECTOR = 6000;
    private static final int MOST_AT_ONCE = 25;
    private static final int MOST_DEAD = 2000;
    private static final long SHORTEST_SPLIT_MILLIS = 120_000;

    private final QueryApi api;
    private final Profiles profiles;
    private final List<LabelMatcher> selector;
    private final List<String> names;
    private final Set<String> allNames;
    private final long step;

    /**
     * @param allNames of all the metrics that it holds
     * @param step the milliseconds between the times at which it looks for engines; 0 looks at every sample
     */
    FleetQueries(QueryApi api, Profiles profiles, List<LabelMatcher> selector, Collection<String> allNames, long step) {
        this.step = step;
        this.api = api;
        this.profiles = profiles;
        this.selector = selector;
        this.allNames = Set.copyOf(allNames);
        // A native histogram is stored under its name without a suffix.
        this.names = this.allNames.stream()
                .filter(name -> name.matches("[\\w:]+")
                        && (profiles.wants(fold(name)) || profiles.wants(fold(name) + "_bucket")))
                .sorted()
                .toList();
    }

    Set<String> allNames() {
        return allNames;
    }

    /** Each engine that it held in the span, with its profile. */
    Map<Instance, Profile> engines(Span span) throws IOException {
        Map<Instance, Profile> found = new LinkedHashMap<>();
        for (Profile profile : profiles.engines()) {
            holding(profile, span, Stream.empty()).forEach(instance -> found.putIfAbsent(instance, profile));
        }
        return found;
    }

    /** @param pods when given, only the exporters that report a GPU of one of these */
    Set<Instance> exporters(Span span, Optional<Collection<String>> pods) throws IOException {
        Set<Instance> found = new LinkedHashSet<>();
        for (Profile profile : profiles.gpus()) {
            if (pods.isEmpty()) {
                found.addAll(holding(profile, span, Stream.empty()));
                continue;
            }
            for (String label : pods.get().isEmpty() ? List.<String>of() : profile.spelledLabels(LabelRole.POD)) {
                found.addAll(holding(profile, span, Stream.of(LabelMatcher.anyOf(label, pods.get()))));
            }
        }
        return found;
    }

    /** The raw samples of the span. A query that the server finds too large is split in two. */
    List<Series> samples(List<Instance> instances, Span span) throws IOException {
        List<Series> found = new ArrayList<>();
        for (List<Instance> ofJob :
                instances.stream().collect(Collectors.groupingBy(Instance::job)).values()) {
            for (int from = 0; from < ofJob.size(); from += MOST_AT_ONCE) {
                found.addAll(ofOneJob(ofJob.subList(from, Math.min(ofJob.size(), from + MOST_AT_ONCE)), span));
            }
        }
        return NativeHistogram.withoutDoubles(found);
    }

    /** One metric for each instance and model, added up by the server: a gauge's level, or else its rate. */
    List<Series> summed(Profile profile, Selector wanted, Signal signal, String rate, EvaluationTimes times)
            throws IOException {
        Function<String, String> each = suffix -> names.stream()
                .filter(name -> wanted.matchesName(profile.canonical(fold(name) + suffix)))
                .map(name -> {
                    String series = name + LabelMatcher.selector(Stream.concat(selector.stream(), matchers(wanted)));
                    String figure = signal.kind() == Signal.Kind.GAUGE ? series : rate + "(" + series + "[2m])";
                    if (!wanted.hasWildcard()) {
                        return figure;
                    }
                    // The metrics that a wildcard matches have the same labels, and "or" would keep only the first.
                    return "label_replace(" + figure + ", \"kvetch_part\", "
                            + LabelMatcher.quoted(profile.canonical(fold(name))) + ", \"\", \"\")";
                })
                .collect(joining(" or "));
        String by = Stream.concat(
                        Stream.of("job", "instance", "pod", "le"), profile.spelledLabels(LabelRole.MODEL).stream())
                .distinct()
                .collect(joining(", "));
        String copies = Stream.concat(
                        profile.spelledLabels(LabelRole.COPIES).stream(), Stream.of("replica", "prometheus_replica"))
                .collect(joining(", "));
        String merged = (signal.merge() == Signal.Merge.MAX ? "max" : "sum") + " by (" + by + ") (";
        List<Series> found = new ArrayList<>(evaluated(merged + "max without (" + copies + ")", each.apply(""), times));
        Set<Instance> classic = found.stream().map(Instance::of).collect(Collectors.toSet());
        for (String suffix : NativeHistogram.SUFFIXES.stream()
                .filter(wanted.name()::endsWith)
                .toList()) {
            // Native histograms have no maximum.
            for (Series part : evaluated(merged + "avg without (" + copies + ")", each.apply(suffix), times)) {
                if (part.label(Series.NAME).equals(suffix) && !classic.contains(Instance.of(part))) {
                    Map<String, String> labels = new HashMap<>(part.labels());
                    labels.remove(Series.NAME);
                    found.add(new Series(labels, part.times(), part.values(), true));
                }
            }
        }
        return found;
    }

    private List<Series> evaluated(String aggregation, String series, EvaluationTimes times) throws IOException {
        return series.isEmpty()
                ? List.of()
                : api.query(
                        aggregation + " (" + series + "))" + times.suffix(),
                        times.span().to());
    }

    /** The instances that Prometheus could not scrape at its last try, of these jobs or of any. */
    List<Series> down(Optional<Collection<String>> jobs, EvaluationTimes times) throws IOException {
        return api.query(
                "(up"
                        + LabelMatcher.selector(Stream.concat(
                                jobs.map(some -> LabelMatcher.anyOf("job", some)).stream(),
                                selector.stream().map(LabelMatcher::orAbsent)))
                        + " == 0)" + times.suffix(),
                times.span().to());
    }

    /** The engines that it held in the span and cannot scrape at its end. */
    Map<Instance, Profile> deadEngines(Span span) throws IOException {
        List<Instance> down = down(Optional.empty(), EvaluationTimes.only(span.to())).stream()
                .map(Instance::of)
                .distinct()
                .limit(MOST_DEAD)
                .toList();
        Map<Instance, Profile> found = new LinkedHashMap<>();
        for (int from = 0; from < down.size(); from += 4 * MOST_AT_ONCE) {
            List<Instance> some = down.subList(from, Math.min(down.size(), from + 4 * MOST_AT_ONCE));
            for (Profile profile : profiles.engines()) {
                holding(
                                profile,
                                span,
                                Stream.of(LabelMatcher.anyOf(
                                        "instance",
                                        some.stream().map(Instance::address).toList())))
                        .stream()
                        .filter(some::contains)
                        .forEach(instance -> found.putIfAbsent(instance, profile));
            }
        }
        return found;
    }

    private List<Instance> holding(Profile profile, Span span, Stream<LabelMatcher> more) throws IOException {
        List<LabelMatcher> conditions = Stream.concat(selector.stream(), more).toList();
        Set<Instance> found = new HashSet<>(withAny(
                profile.detect().stream()
                        .filter(all -> all.size() == 1)
                        .map(all -> all.get(0))
                        .toList(),
                span,
                conditions));
        for (List<Selector> all :
                profile.detect().stream().filter(several -> several.size() > 1).toList()) {
            Set<Instance> withEach = withAny(all.subList(0, 1), span, conditions);
            for (int i = 1; i < all.size() && !withEach.isEmpty(); i++) {
                withEach.retainAll(withAny(all.subList(i, i + 1), span, conditions));
            }
            found.addAll(withEach);
        }
        return found.stream().sorted(Comparator.comparing(Instance::address)).toList();
    }

    /** Some engines differ only in their labels, as vLLM does from vLLM inside Triton. */
    Set<Instance> withAny(List<Selector> signatures, Span span, List<LabelMatcher> conditions) throws IOException {
        Set<Instance> found = new HashSet<>();
        for (List<Selector> alike : signatures.stream()
                .collect(Collectors.groupingBy(Selector::conditions))
                .values()) {
            found.addAll(withAnyName(
                    alike,
                    span,
                    Stream.concat(conditions.stream(), matchers(alike.get(0))).toList()));
        }
        return found;
    }

    private static Stream<LabelMatcher> matchers(Selector selector) {
        return LabelMatcher.parse(String.join(",", selector.conditions())).stream();
    }

    private Set<Instance> withAnyName(List<Selector> signatures, Span span, List<LabelMatcher> conditions)
            throws IOException {
        List<String> marks = names.stream()
                .filter(name ->
                        !name.endsWith("_bucket") && signatures.stream().anyMatch(one -> one.matchesName(fold(name))))
                .limit(40)
                .toList();
        return withAnyOf(marks, span, conditions);
    }

    /** A query that the server finds too large is split in two: by its names, and then by its time. */
    private Set<Instance> withAnyOf(List<String> marks, Span span, List<LabelMatcher> conditions) throws IOException {
        try {
            return api
                    .queryNames(
                            marks,
                            name -> "count " + Instance.BY + " (last_over_time(" + named(name, conditions.stream())
                                    + (step == 0 ? range(span) : new EvaluationTimes(span, step).suffix()) + "))",
                            span.to())
                    .stream()
                    .map(Instance::of)
                    .collect(Collectors.toCollection(HashSet::new));
        } catch (QueryApi.TooLarge tooLarge) {
            if (marks.size() > 1) {
                Set<Instance> found = withAnyOf(marks.subList(0, marks.size() / 2), span, conditions);
                found.addAll(withAnyOf(marks.subList(marks.size() / 2, marks.size()), span, conditions));
                return found;
            }
            if (span.length().toMillis() < SHORTEST_SPLIT_MILLIS) {
                throw tooLarge;
            }
            long middle = (span.from() + span.to()) / 2;
            Set<Instance> found = withAnyOf(marks, new Span(span.from(), middle), conditions);
            found.addAll(withAnyOf(marks, new Span(middle, span.to()), conditions));
            return found;
        }
    }

    private List<Series> ofOneJob(List<Instance> instances, Span span) throws IOException {
        Supplier<Stream<LabelMatcher>> which = () -> Stream.concat(
                Stream.of(
                        new LabelMatcher("job", "=", instances.get(0).job()),
                        LabelMatcher.anyOf(
                                "instance",
                                instances.stream().map(Instance::address).toList())),
                selector.stream().map(LabelMatcher::orAbsent));
        try {
            List<Series> found = new ArrayList<>();
            List<String> some = new ArrayList<>(List.of("up"));
            for (int i = 0; i < names.size(); i++) {
                some.add(names.get(i));
                // VictoriaMetrics refuses a query of more than 16 KiB.
                if (i == names.size() - 1 || String.join("|", some).length() > LONGEST_SELECTOR) {
                    found.addAll(api.queryNames(some, name -> named(name, which.get()) + range(span), span.to()));
                    some.clear();
                }
            }
            return found;
        } catch (QueryApi.TooLarge tooLarge) {
            if (instances.size() == 1) {
                throw tooLarge;
            }
            int half = instances.size() / 2;
            return Stream.concat(
                            ofOneJob(instances.subList(0, half), span).stream(),
                            ofOneJob(instances.subList(half, instances.size()), span).stream())
                    .toList();
        }
    }

    private static String named(LabelMatcher name, Stream<LabelMatcher> more) {
        return LabelMatcher.selector(Stream.concat(Stream.of(name), more));
    }

    private static String range(Span span) {
        return "[" + (span.length().toSeconds() + 1) + "s]";
    }

    private static String fold(String name) {
        return dev.kvetch.ingest.exposition.Series.fold(name);
    }
}
