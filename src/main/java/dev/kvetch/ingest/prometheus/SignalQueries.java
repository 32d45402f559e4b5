package dev.kvetch.ingest.prometheus;

import dev.kvetch.config.profile.Expression;
import dev.kvetch.config.profile.Mapping;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A profile's signals for every instance at once. The server adds up each metric, and the profile's arithmetic is done here. */
final class SignalQueries {
    /**
     * @param labels those that say whose it is: the instance, its pod and the model
     * @param bound a bucket's upper one, in our units; else NaN
     */
    record Sum(Instance instance, Map<String, String> labels, long time, double bound, double value) {
        Sum with(double other) {
            return new Sum(instance, labels, time, bound, other);
        }

        private List<Object> place() {
            return List.of(labels, time);
        }

        /** Where a metric of the whole server lies, such as its count of HTTP errors. */
        private List<Object> placeWithoutModel() {
            Map<String, String> whose = new HashMap<>(labels);
            whose.keySet().retainAll(Set.of("job", "instance", "pod"));
            return List.of(whose, time);
        }

        String label(String name) {
            return labels.getOrDefault(name, "");
        }
    }

    private final FleetQueries queries;
    private final Profile profile;
    private final EvaluationTimes times;
    private final String rate;

    /** @param rate the PromQL function that gives a counter's */
    SignalQueries(FleetQueries queries, Profile profile, EvaluationTimes times, String rate) {
        this.queries = queries;
        this.profile = profile;
        this.times = times;
        this.rate = rate;
    }

    /**
     * A gauge's level, or the rate of a counter or of one part of a distribution. Each instance has the first mapping that
     * it can, since a fleet may run several versions.
     *
     * @param suffix {@code _sum}, {@code _count} or {@code _bucket} for a distribution, and else empty
     */
    List<Sum> of(Signal signal, String suffix) throws IOException {
        Map<Instance, List<Sum>> found = new LinkedHashMap<>();
        for (Mapping mapping : profile.mappings(signal)) {
            double scale = mapping.source() instanceof Mapping.Buckets buckets ? buckets.scale() : 1;
            if (suffix.equals("_bucket") && !(mapping.source() instanceof Mapping.Buckets)) {
                continue;
            }
            List<Sum> sums = evaluate(expression(mapping.source(), suffix), signal).stream()
                    .filter(sum -> suffix.equals("_bucket") != Double.isNaN(sum.bound()))
                    .map(sum -> new Sum(sum.instance(), sum.labels(), sum.time(), sum.bound() * scale, sum.value()))
                    .filter(sum -> Double.isFinite(sum.value())
                            && sum.value() >= 0
                            && !mapping.ignored().contains(sum.value())
                            && !found.containsKey(sum.instance()))
                    .toList();
            if (!sums.isEmpty()) {
                Span lately = times.span().widened(300_000, 0);
                Set<Instance> required = queries.withAny(mapping.onlyIf(), lately, List.of());
                Set<Instance> barred = queries.withAny(mapping.unless(), lately, List.of());
                found.putAll(sums.stream()
                        .filter(sum -> (mapping.onlyIf().isEmpty() || required.contains(sum.instance()))
                                && !barred.contains(sum.instance()))
                        .collect(Collectors.groupingBy(Sum::instance)));
            }
        }
        return found.values().stream().flatMap(List::stream).toList();
    }

    private static double bound(String le) {
        try {
            if (le.isEmpty()) {
                return Double.NaN;
            }
            return le.equalsIgnoreCase("+Inf") ? Double.POSITIVE_INFINITY : Double.parseDouble(le);
        } catch (NumberFormatException noBound) {
            return Double.NaN;
        }
    }

    private static Expression expression(Mapping.Source source, String suffix) {
        boolean isSum = suffix.equals("_sum");
        if (source instanceof Mapping.Buckets buckets) {
            return new Expression.Operation(
                    new Expression.Select(buckets.family().withSuffix(suffix), false),
                    '*',
                    new Expression.Constant(isSum ? buckets.scale() : 1));
        }
        if (source instanceof Mapping.SumAndCount pair) {
            return isSum ? pair.sum() : pair.count();
        }
        return ((Mapping.Value) source).expression();
    }

    /** Empty for what has no sum, such as a number in a label. */
    private List<Sum> evaluate(Expression expression, Signal signal) throws IOException {
        if (expression instanceof Expression.Select select) {
            return queries.summed(profile, select.selector(), signal, rate, times).stream()
                    .flatMap(series -> IntStream.range(0, series.times().length)
                            .mapToObj(i -> new Sum(
                                    Instance.of(series),
                                    series.labels(),
                                    series.times()[i],
                                    bound(series.label("le")),
                                    series.values()[i])))
                    .toList();
        }
        if (!(expression instanceof Expression.Operation operation)) {
            return List.of();
        }
        if (operation.left() instanceof Expression.Constant left) {
            return evaluate(operation.right(), signal).stream()
                    .map(right -> right.with(operation.apply(left.value(), right.value())))
                    .toList();
        }
        List<Sum> lefts = evaluate(operation.left(), signal);
        if (operation.right() instanceof Expression.Constant right) {
            return lefts.stream()
                    .map(left -> left.with(operation.apply(left.value(), right.value())))
                    .toList();
        }
        Map<List<Object>, Double> rights = lefts.isEmpty()
                ? Map.of()
                : evaluate(operation.right(), signal).stream()
                        .collect(Collectors.toMap(Sum::place, Sum::value, (one, same) -> one));
        double ifAbsent = operation.right() instanceof Expression.Select select && select.optional() ? 0 : Double.NaN;

        return lefts.stream()
                .map(left -> left.with(operation.apply(
                        left.value(),
                        rights.getOrDefault(left.place(), rights.getOrDefault(left.placeWithoutModel(), ifAbsent)))))
                .toList();
    }
}
