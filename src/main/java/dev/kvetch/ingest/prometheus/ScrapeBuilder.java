package dev.kvetch.ingest.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kvetch.config.profile.LabelMatcher;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.prometheus.QueryApi.Series;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.StoredLabels;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One target's stored series, turned back into the scrapes that they came from.
 *
 * @param labels those that Prometheus added to all of them
 * @param variant tells it from other targets of the same job and address, as in two clusters; usually empty
 * @param differing the labels in which it differs from those, and from a redundant server's copy
 */
record ScrapeBuilder(
        Instance instance,
        String variant,
        Map<String, String> labels,
        Set<String> differing,
        Optional<Series> up,
        List<Series> series) {
    private static final String NAME = Series.NAME;
    private static final String EXPORTED = "exported_";
    private static final Predicate<String> PLAIN_LABEL = Pattern.compile("\\w+").asMatchPredicate();
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\w:]");
    /** Servers that scrape the same targets for redundancy differ in these. One of them is enough. */
    private static final Set<String> REDUNDANT =
            Set.of("replica", "prometheus_replica", "__replica__", "rule_replica", "receive_replica");

    private static final Problem DOWN = new Problem(
            Problem.Kind.UNREACHABLE, "Prometheus's own scrapes fail", "The Targets page of Prometheus shows why.");

    /** A page of text, or the failure that {@code up} recorded. */
    record Page(long time, int lines, Optional<String> text) {
        Scrape as(String source) {
            return text.<Scrape>map(body -> new Scrape.Body(time, source, 0, body.getBytes(UTF_8)))
                    .orElse(new Scrape.Failure(time, source, 0, DOWN, ""));
        }
    }

    static List<ScrapeBuilder> of(List<Series> answer) {
        List<ScrapeBuilder> targets = new ArrayList<>();
        answer.stream()
                .collect(Collectors.groupingBy(Instance::of, LinkedHashMap::new, Collectors.toList()))
                .forEach((instance, all) -> {
                    List<Series> ups = all.stream()
                            .filter(one -> one.label(NAME).equals("up"))
                            .sorted(Comparator.comparing(one -> one.labels().toString()))
                            .toList();
                    List<Series> rest = all.stream()
                            .filter(one -> !one.label(NAME).equals("up"))
                            .toList();
                    // The labels of "up" are the target's own and no others.
                    Set<String> differing = ups.stream()
                            .flatMap(one -> one.labels().keySet().stream())
                            .filter(label -> ups.stream()
                                            .map(one -> one.label(label))
                                            .distinct()
                                            .count()
                                    > 1)
                            .collect(Collectors.toCollection(TreeSet::new));
                    Set<String> seen = new HashSet<>();
                    for (Series up : workingFirst(ups)) {
                        String variant = differing.stream()
                                .filter(label -> !REDUNDANT.contains(label))
                                .map(up::label)
                                .collect(joining("/"));
                        if (seen.add(variant)) {
                            targets.add(new ScrapeBuilder(
                                    instance,
                                    overlapping(ups) ? variant : "",
                                    up.labels(),
                                    differing,
                                    Optional.of(up),
                                    rest.stream()
                                            .filter(one -> differing.stream()
                                                    .allMatch(label ->
                                                            one.label(label).equals(up.label(label))))
                                            .toList()));
                        }
                    }
                    if (ups.isEmpty()) {
                        targets.add(new ScrapeBuilder(
                                instance,
                                "",
                                Map.of("job", instance.job(), "instance", instance.address()),
                                Set.of(),
                                Optional.empty(),
                                rest));
                    }
                });
        return targets;
    }

    /** @param selector what picks all the targets that are watched */
    StoredLabels stored(List<LabelMatcher> selector) {
        Stream<String> own =
                Stream.concat(Stream.of("job", "instance", "pod").filter(labels::containsKey), differing.stream());
        return new StoredLabels(
                conditions(matchers(own)),
                conditions(Stream.concat(
                        selector.stream(), matchers(differing.stream().filter(REDUNDANT::contains)))));
    }

    private Stream<LabelMatcher> matchers(Stream<String> names) {
        return names.distinct()
                .filter(PLAIN_LABEL)
                .map(label -> new LabelMatcher(label, "=", labels.getOrDefault(label, "")));
    }

    private static String conditions(Stream<LabelMatcher> matchers) {
        String braced = Text.line(LabelMatcher.selector(matchers), Integer.MAX_VALUE);
        return braced.substring(1, braced.length() - 1);
    }

    /** The scrapes after this time, oldest first. */
    List<Page> pages(long after) {
        Map<Long, StringBuilder> texts = new TreeMap<>();
        Map<Long, Integer> lines = new HashMap<>();
        for (Series one : series) {
            String head = head(one);
            for (int i = 0; i < one.times().length; i++) {
                double value = one.values()[i];
                if (one.times()[i] > after) {
                    StringBuilder text = texts.computeIfAbsent(one.times()[i], time -> new StringBuilder())
                            .append(head);
                    (value == (double) (long) value ? text.append((long) value) : text.append(value)).append('\n');
                    lines.merge(one.times()[i], 1, Integer::sum);
                }
            }
        }
        Map<Long, Page> pages = new TreeMap<>();
        texts.forEach((time, text) ->
                pages.put(time, new Page(time, lines.getOrDefault(time, 0), Optional.of(text.toString()))));
        up.ifPresent(marks -> IntStream.range(0, marks.times().length)
                .filter(i -> marks.times()[i] > after && marks.values()[i] == 0)
                .forEach(i -> pages.put(marks.times()[i], new Page(marks.times()[i], 0, Optional.empty()))));
        return List.copyOf(pages.values());
    }

    /** The line up to its value, as the server wrote it. */
    private String head(Series one) {
        Map<String, String> own = new TreeMap<>();
        one.labels().forEach((label, value) -> {
            if (!label.equals(NAME)
                    && (!value.equals(labels.get(label)) || label.startsWith("model"))
                    && PLAIN_LABEL.test(label)) {
                own.put(label, value);
            }
        });
        one.labels().forEach((label, value) -> {
            if (label.startsWith(EXPORTED)
                    && own.containsKey(label)
                    && labels.containsKey(label.substring(EXPORTED.length()))) {
                own.remove(label);
                own.put(label.substring(EXPORTED.length()), value);
            }
        });
        return NOT_IN_A_NAME.matcher(one.label(NAME)).replaceAll("_")
                + own.entrySet().stream()
                        .map(label -> label.getKey() + "=" + LabelMatcher.quoted(label.getValue()))
                        .collect(joining(",", "{", "} "));
    }

    /** One of a redundant pair may have been down, or cut off from the target. A scrape more or less changes no order. */
    private static List<Series> workingFirst(List<Series> ups) {
        ToDoubleFunction<Series> successes = up -> Arrays.stream(up.values()).sum();
        double most = ups.stream().mapToDouble(successes).max().orElse(0);
        return ups.stream()
                .sorted(Comparator.comparing(up -> successes.applyAsDouble(up) < Math.min(most, Math.max(1, most - 1))))
                .toList();
    }

    /** Otherwise they are one target that was relabelled, or pods that had the address in turn. */
    private static boolean overlapping(List<Series> ups) {
        return ups.stream()
                        .filter(one -> one.times().length > 0)
                        .mapToLong(one -> one.times()[0])
                        .max()
                        .orElse(0)
                < ups.stream()
                        .filter(one -> one.times().length > 0)
                        .mapToLong(one -> one.times()[one.times().length - 1])
                        .min()
                        .orElse(0);
    }
}
