package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.Expression;
import dev.kvetch.config.profile.Mapping;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Throttle;
import dev.kvetch.model.topology.Device;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The PromQL that gives a GPU's figure as Kvetch shows it, for one card or for several as one. */
final class GpuQueries {
    private static final String STRING = "\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\"";
    private static final Pattern PLAIN_CONDITION = Pattern.compile("(?<=[{,])(\\w+)=\"([\\w-]+)\"");
    private static final Pattern STRING_OR_AGGREGATOR = Pattern.compile(STRING + "|\\b(max|avg)\\(");
    private static final Pattern STRING_OR_SELECTOR =
            Pattern.compile(STRING + "|([A-Za-z_:][\\w:]*+(?:\\{(?:" + STRING + "|[^\"}])*+\\})?)");

    private GpuQueries() {}

    static String ofMapping(Signal signal, Mapping mapping, Term term) {
        String query = mapping.rise() ? risen(term) : term.promql();
        if (mapping.ignored().contains(0.0)) {
            query = "(" + query + " != 0)";
        }
        boolean rawMask = signal == Signal.GPU_THROTTLE
                && mapping.source() instanceof Mapping.Value value
                && value.expression() instanceof Expression.Select;
        return rawMask ? Throttle.slowingPromql(query) : query;
    }

    /** The next mapping gives the figure when the first has no data. */
    static Origin orElse(Origin first, Origin next) {
        return first.with(next, "(" + first.promql() + " or " + next.promql() + ")");
    }

    /** What the GPUs give as one, in the way of {@link GpuTracker#merge}. */
    static Exposure of(List<GpuTracker> gpus) {
        Exposure union = Exposure.union(gpus.stream().map(GpuTracker::exposure).toList());
        if (gpus.size() == 1) {
            return union;
        }
        Map<Signal, Origin> origins = new EnumMap<>(Signal.class);
        union.origins().forEach((signal, first) -> {
            Map<String, Map<Device, Origin>> cards = new LinkedHashMap<>();
            gpus.forEach(gpu -> gpu.exposure()
                    .origin(signal)
                    .ifPresent(origin -> cards.computeIfAbsent(gpu.device().card(), card -> new LinkedHashMap<>())
                            .put(gpu.device(), origin)));
            String query = merged(
                    cards.values().stream().map(rows -> ofCard(rows, signal)).toList(), signal.merge());
            origins.put(
                    signal,
                    cards.values().stream()
                            .flatMap(rows -> rows.values().stream())
                            .reduce(first, (all, one) -> all.with(one, query)));
        });
        return new Exposure(origins, union.lacking());
    }

    /** Empty for bit masks, which PromQL has no short way to join. */
    static String merged(List<String> queries, Signal.Merge merge) {
        if (queries.size() == 1) {
            return queries.get(0);
        }
        if (merge == Signal.Merge.BITS) {
            return "";
        }
        // Each gives one series with no labels, and "or" would keep only the first of them.
        return Term.aggregator(merge) + "("
                + asOne(queries)
                        .orElseGet(() -> IntStream.range(0, queries.size())
                                .mapToObj(i ->
                                        "label_replace(" + queries.get(i) + ", \"part\", \"" + i + "\", \"\", \"\")")
                                .collect(Collectors.joining(" or ")))
                + ")";
    }

    private static String ofCard(Map<Device, Origin> rows, Signal signal) {
        return rows.entrySet().stream()
                .filter(row -> row.getKey().instance().isEmpty())
                .map(row -> row.getValue().promql())
                .findFirst()
                .orElseGet(() -> merged(
                        rows.values().stream().map(Origin::promql).toList(),
                        signal.ofWholeCard() ? Signal.Merge.MAX : signal.merge()));
    }

    /** A query with a series for each of them, where they differ only in the value of one label. */
    private static Optional<String> asOne(List<String> queries) {
        String first = queries.get(0);
        if (first.contains("vector(") || first.contains(" by (")) {
            return Optional.empty();
        }
        for (MatchResult condition : PLAIN_CONDITION.matcher(first).results().toList()) {
            String label = condition.group(1);
            List<String> values = queries.stream()
                    .flatMap(query -> PLAIN_CONDITION
                            .matcher(query)
                            .results()
                            .filter(other -> other.group(1).equals(label))
                            .limit(1)
                            .filter(other -> first.replace(condition.group(), other.group())
                                    .equals(query))
                            .map(other -> other.group(2)))
                    .distinct()
                    .toList();
            if (values.size() == queries.size()) {
                String widened = first.replace(condition.group(), label + "=~\"" + String.join("|", values) + '"');
                return Optional.of(STRING_OR_AGGREGATOR
                        .matcher(widened)
                        .replaceAll(found -> found.group(1) == null ? "$0" : "$1 by (" + label + ") ("));
            }
        }
        return Optional.empty();
    }

    private static String risen(Term term) {
        Set<String> names =
                term.reads().stream().map(member -> member.series().spelling()).collect(Collectors.toSet());
        return STRING_OR_SELECTOR
                .matcher(term.promql())
                .replaceAll(found ->
                        found.group(1) != null && names.contains(found.group(1).split("\\{", 2)[0])
                                ? "increase($1[" + Matcher.quoteReplacement(Origin.RANGE) + "])"
                                : "$0");
    }

    /** Remembers the answer for one set of GPUs, since every snapshot asks again. */
    static final class Cache {
        private List<Exposure> parts = List.of();
        private Exposure whole = Exposure.NONE;

        Exposure of(List<GpuTracker> gpus) {
            List<Exposure> now = gpus.stream().map(GpuTracker::exposure).toList();
            if (!now.equals(parts)) {
                parts = now;
                whole = GpuQueries.of(gpus);
            }
            return whole;
        }
    }
}
