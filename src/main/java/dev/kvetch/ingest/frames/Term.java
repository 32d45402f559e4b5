package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.Expression;
import dev.kvetch.config.profile.LabelRole;
import dev.kvetch.config.profile.Selector;
import dev.kvetch.ingest.exposition.Numbers;
import dev.kvetch.ingest.exposition.Series;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.text.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A profile's expression, bound to indexes in a scrape. Given the scrape's values it gives a level or a lifetime total;
 * given their increases, an increase.
 *
 * @param promql the same in PromQL, with {@link Origin#RANGE} where a counter's range goes
 */
record Term(ToDoubleFunction<double[]> function, List<Slice.Member> reads, String promql) {

    double of(double[] values) {
        return function.applyAsDouble(values);
    }

    Term times(double factor) {
        return new Term(values -> factor * of(values), reads, promql);
    }

    /** Empty when a series that it needs is not there. */
    static Optional<Term> bind(Expression expression, Slice slice, Signal signal, Set<Double> ignored) {
        return bind(expression, slice, signal, signal.ofGpu() ? Signal.Merge.MAX : signal.merge(), ignored);
    }

    static Optional<Term> bind(
            Expression expression, Slice slice, Signal signal, Signal.Merge merge, Set<Double> ignored) {
        if (expression instanceof Expression.Constant constant) {
            return Optional.of(new Term(
                    values -> constant.value(),
                    List.of(),
                    BigDecimal.valueOf(constant.value()).stripTrailingZeros().toPlainString()));
        }
        if (expression instanceof Expression.Operation operation) {
            // In blocks × their size, the ranks' blocks add up and the size does not.
            Signal.Merge ofFactor = operation.operator() == '*'
                            && operation.left().selectors().findAny().isPresent()
                    ? Signal.Merge.MAX
                    : merge;
            return bind(operation.left(), slice, signal, merge, ignored)
                    .flatMap(left -> bind(operation.right(), slice, signal, ofFactor, ignored)
                            .map(right -> new Term(
                                    values -> operation.apply(left.of(values), right.of(values)),
                                    Stream.concat(left.reads.stream(), right.reads.stream())
                                            .toList(),
                                    operation.promql(left.promql, right.promql))));
        }
        if (expression instanceof Expression.Label label) {
            return label(label, slice, merge);
        }
        if (expression instanceof Expression.Mean mean) {
            return select(new Expression.Select(mean.selector(), false), slice, signal, Signal.Merge.MEAN, ignored);
        }
        if (expression instanceof Expression.Names names) {
            return names(names, slice);
        }
        return select((Expression.Select) expression, slice, signal, merge, ignored);
    }

    /** The selector as PromQL, with the labels that set this replica or GPU apart at its address. */
    static String selector(Selector selector, Slice.Member example, Slice slice) {
        List<String> conditions = new ArrayList<>(selector.conditions());
        List<LabelRole> roles =
                new ArrayList<>(List.of(LabelRole.MODEL, LabelRole.REPLICA, LabelRole.CARD, LabelRole.INSTANCE));
        if (example.series().firstLabel(slice.profile().labels(LabelRole.CARD)).isEmpty()) {
            // A card without a UUID is known by its host and its index.
            roles.addAll(List.of(LabelRole.HOST, LabelRole.INDEX));
        }
        for (LabelRole role : roles) {
            for (String key : slice.profile().spelledLabels(role)) {
                String value = example.series().label(Series.fold(key));
                if (!value.isEmpty()
                        && !selector.mentions(Series.fold(key))
                        && (role != LabelRole.MODEL
                                || slice.profile().labels(LabelRole.CARD).isEmpty())) {
                    conditions.add(key + "=\""
                            + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"');
                }
            }
        }
        return Text.line(example.series().spelling(), 200)
                + (conditions.isEmpty() ? "" : "{" + String.join(",", conditions) + "}");
    }

    /** A series whose own value is 0 does not vouch for its label. */
    private static Optional<Term> label(Expression.Label label, Slice slice, Signal.Merge merge) {
        List<Slice.Member> members = slice.parts(slice.select(label.selector())).stream()
                .map(copies -> copies.get(0))
                .toList();
        double[] numbers = members.stream()
                .mapToDouble(member -> Numbers.parseOrNaN(member.series().label(label.label())))
                .toArray();
        if (Double.isNaN(merge.of(numbers))) {
            return Optional.empty();
        }
        return Optional.of(new Term(
                values -> merge.of(IntStream.range(0, numbers.length)
                        .mapToDouble(i -> values[members.get(i).index()] == 0 ? Double.NaN : numbers[i])
                        .toArray()),
                members,
                "<label " + label.label() + " of " + members.get(0).series().spelling() + ">"));
    }

    /** Such a series holds the time at which its labels were true, and older ones stay for ever. */
    private static Optional<Term> names(Expression.Names names, Slice slice) {
        List<Slice.Member> members = slice.select(names.selector());
        if (members.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Term(
                values -> {
                    Series newest = Collections.max(
                                    members, Comparator.comparingDouble(member -> values[member.index()]))
                            .series();
                    return names.labels().stream()
                            .flatMap(label -> Stream.of(newest.label(label).split(",", -1)))
                            .filter(name -> !name.isBlank())
                            .distinct()
                            .count();
                },
                members,
                "<names in the newest " + members.get(0).series().spelling() + ">"));
    }

    private static Optional<Term> select(
            Expression.Select select, Slice slice, Signal signal, Signal.Merge merge, Set<Double> ignored) {
        List<Slice.Member> members = slice.select(select.selector());
        Map<String, List<Slice.Member>> byName =
                members.stream().collect(Collectors.groupingBy(Slice.Member::name, TreeMap::new, Collectors.toList()));
        if (byName.size() < 2) {
            return metric(select, members, slice, signal, merge, ignored);
        }
        // The metrics that a wildcard matches are parts, although they have the same labels, as copies do.
        List<Term> terms = byName.values().stream()
                .flatMap(own -> metric(select, own, slice, signal, merge, ignored).stream())
                .toList();
        List<String> queries = terms.stream().map(Term::promql).toList();
        return Optional.of(new Term(
                values -> merge.of(
                        terms.stream().mapToDouble(term -> term.of(values)).toArray()),
                members,
                merge == Signal.Merge.SUM
                        ? "(" + String.join(" + ", queries) + ")"
                        : GpuQueries.merged(queries, merge)));
    }

    /** @param members all of one name */
    private static Optional<Term> metric(
            Expression.Select select,
            List<Slice.Member> members,
            Slice slice,
            Signal signal,
            Signal.Merge merge,
            Set<Double> ignored) {
        Optional<Slice.Member> example = members.stream()
                .findFirst()
                .or(() -> select.optional() ? slice.anyNamed(select.selector()) : Optional.empty());
        if (example.isEmpty()) {
            return Optional.empty();
        }
        boolean gauge = signal.kind() == Signal.Kind.GAUGE;

        List<List<Slice.Member>> parts = slice.parts(signal.ofGpu() ? wholeDevice(members, slice) : members);
        int[][] places = parts.stream()
                .map(copies -> copies.stream()
                        .limit(gauge ? copies.size() : 1)
                        .mapToInt(Slice.Member::index)
                        .toArray())
                .toArray(int[][]::new);
        String selector = selector(select.selector(), example.get(), slice);
        String once = gauge ? selector : "rate(" + selector + "[" + Origin.RANGE + "])";
        if (parts.stream().anyMatch(copies -> copies.size() > 1)) {
            once = "max without (" + String.join(", ", slice.profile().labels(LabelRole.COPIES)) + ") (" + once + ")";
        }
        String promql = aggregator(merge) + "(" + once + ")";
        if (members.isEmpty()) {
            return Optional.of(new Term(values -> 0, List.of(example.get()), "(" + promql + " or vector(0))"));
        }
        return Optional.of(
                new Term(values -> places.length == 0 ? 0 : merged(places, values, merge, ignored), members, promql));
    }

    static String aggregator(Signal.Merge merge) {
        return merge == Signal.Merge.MEAN ? "avg" : merge.name().toLowerCase(Locale.ROOT);
    }

    /** A shared card has a row for each pod, which repeats or splits the device's own row. */
    private static List<Slice.Member> wholeDevice(List<Slice.Member> rows, Slice slice) {
        List<Slice.Member> podless = rows.stream()
                .filter(row -> row.series()
                        .firstLabel(slice.profile().labels(LabelRole.POD))
                        .isEmpty())
                .toList();
        return podless.isEmpty() ? rows : podless;
    }

    private static double merged(int[][] places, double[] values, Signal.Merge merge, Set<Double> ignored) {
        double[] parts = new double[places.length];
        for (int part = 0; part < parts.length; part++) {
            // Processes that do not own a gauge report 0 for it, so the first other value is the true one.
            double value = values[places[part][0]];
            for (int copy = 1; copy < places[part].length && value == 0; copy++) {
                value = values[places[part][copy]];
            }
            parts[part] =
                    Double.isFinite(value) && (ignored.isEmpty() || !ignored.contains(value)) ? value : Double.NaN;
        }
        return merge.of(parts);
    }
}
