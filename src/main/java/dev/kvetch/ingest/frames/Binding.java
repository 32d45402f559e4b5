package dev.kvetch.ingest.frames;

import dev.kvetch.config.profile.Expression;
import dev.kvetch.config.profile.Mapping;
import dev.kvetch.config.profile.Profile;
import dev.kvetch.config.profile.RoleClue;
import dev.kvetch.config.profile.Selector;
import dev.kvetch.config.site.Declared;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A profile's signals, bound to the indexes of their series in a scrape. It is valid while the series stay the same. */
final class Binding {
    private interface Reader {
        void read(double[] values, IntPredicate isNew, Frame.Builder frame);
    }

    private record BoundClue(RoleClue clue, List<Term> conditions) {}

    private final Slice slice;
    private final List<BoundClue> clues = new ArrayList<>();
    private final Map<String, Binding> ranks = new LinkedHashMap<>();
    private final Map<Signal, Origin> origins = new EnumMap<>(Signal.class);
    private final List<Reader> gauges = new ArrayList<>();
    private final List<Reader> counters = new ArrayList<>();
    private final List<Reader> rises = new ArrayList<>();
    private final BitSet risePlaces = new BitSet();
    private final Map<String, Term> settings = new LinkedHashMap<>();
    private final BitSet counterPlaces = new BitSet();

    private final Set<Signal> unsplit;
    private @Nullable Exposure exposure;

    Binding(Slice slice) {
        this(slice, Set.of());
    }

    /** @param unsplit the signals that its address gives only for all its models together */
    Binding(Slice slice, Set<Signal> unsplit) {
        this.slice = slice;
        this.unsplit = unsplit;
        slice.profile().signals().forEach((signal, mappings) -> {
            for (Mapping mapping : mappings) {
                // A gauge that has a value for "no data" leaves room for the next mapping, scrape by scrape.
                if (applies(mapping.onlyIf(), mapping.unless())
                        && bind(signal, mapping)
                        && !mapping.orNext()
                        && (mapping.ignored().isEmpty() || signal.kind() != Signal.Kind.GAUGE)) {
                    break;
                }
            }
        });
        slice.profile()
                .settings()
                .forEach((name, expression) -> Term.bind(expression, slice, Signal.BATCH_SIZE, Set.of())
                        .ifPresent(term -> settings.put(name, term)));
        slice.profile().roles().stream()
                .filter(clue -> applies(clue.onlyIf(), clue.unless()))
                .forEach(this::bindClue);
        slice.ranks().forEach((name, rank) -> ranks.put(name, new Binding(rank)));
    }

    /** By their names, such as "engine 2". Empty unless there are several. */
    Map<String, Binding> ranks() {
        return ranks;
    }

    /** The first sign of its role that holds. An engine that has served nothing yet may show none. */
    Optional<RoleClue> readRole(double[] values) {
        for (BoundClue bound : clues) {
            if (bound.conditions().stream().allMatch(condition -> condition.of(values) > 0)) {
                return Optional.of(bound.clue());
            }
        }
        return Optional.empty();
    }

    boolean isRecorded(Signal signal, Recorded moment) {
        Origin origin = origins.get(signal);
        return origin != null && origin.recorded().equals(Optional.of(moment));
    }

    /** What it gives, and why it lacks the other signals of an engine, or of a GPU. */
    Exposure exposure(boolean ofGpu) {
        if (exposure == null) {
            Map<Signal, Reading.Missing> lacking = new EnumMap<>(Signal.class);
            Signal.ALL.stream()
                    .filter(signal -> signal.ofGpu() == ofGpu)
                    .forEach(signal -> whyNot(signal).ifPresent(why -> lacking.put(signal, why)));
            exposure = new Exposure(origins(), lacking);
        }
        return exposure;
    }

    private Optional<Reading.Missing> whyNot(Signal signal) {
        String hint = unsplit.contains(signal)
                ? "it is counted for the whole address, and cannot be split among its models"
                : profile().hints().getOrDefault(signal, "");
        if (!hint.isEmpty()) {
            return Optional.of(new Reading.Missing(Reading.Reason.NOT_EXPOSED, hint));
        }
        return profile().mappings(signal).stream().anyMatch(Mapping::appearsOnUse)
                ? Optional.of(new Reading.Missing(
                        Reading.Reason.NO_REQUESTS,
                        profile().name() + " writes this series once it has something to count"))
                : Optional.empty();
    }

    Profile profile() {
        return slice.profile();
    }

    Map<Signal, Origin> origins() {
        return Collections.unmodifiableMap(origins);
    }

    /** Tests the indexes of the series that may only rise. */
    boolean anyCounter(IntPredicate test) {
        for (int place = counterPlaces.nextSetBit(0); place >= 0; place = counterPlaces.nextSetBit(place + 1)) {
            if (test.test(place)) {
                return true;
            }
        }
        return false;
    }

    boolean anyCounter(BitSet places) {
        return counterPlaces.intersects(places);
    }

    Frame.Builder readGauges(double[] values, Frame.Builder frame) {
        gauges.forEach(reader -> reader.read(values, place -> false, frame));
        return frame;
    }

    Frame.Builder readCounters(double[] increases, IntPredicate isNew, Frame.Builder frame) {
        counters.forEach(reader -> reader.read(increases, isNew, frame));
        return frame;
    }

    boolean hasRises() {
        return !rises.isEmpty();
    }

    /** The indexes of the counters from whose rises a GPU's levels come. */
    IntStream risePlaces() {
        return risePlaces.stream();
    }

    void readRises(double[] risen, Frame.Builder frame) {
        rises.forEach(reader -> reader.read(risen, place -> false, frame));
    }

    Map<String, Double> readSettings(double[] values) {
        Map<String, Double> read = new LinkedHashMap<>();
        settings.forEach((name, term) -> read.put(name, term.of(values)));
        read.values().removeIf(value -> !Double.isFinite(value));
        return read;
    }

    /** The settings that stand in a label as a word. A series whose own value is 0 does not vouch for its labels. */
    Map<String, String> readTextSettings(double[] values) {
        Map<String, String> read = new LinkedHashMap<>();
        profile().settings().forEach((name, expression) -> {
            if (expression instanceof Expression.Label label) {
                slice.select(label.selector()).stream()
                        .filter(member -> values[member.index()] != 0)
                        .map(member -> member.series().label(label.label()))
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .ifPresent(text -> read.put(name, Declared.settingValue(text)));
            }
        });
        return read;
    }

    private boolean applies(List<Selector> onlyIf, List<Selector> unless) {
        Predicate<Selector> present = selector -> !slice.select(selector).isEmpty();
        return (onlyIf.isEmpty() || onlyIf.stream().anyMatch(present))
                && unless.stream().noneMatch(present);
    }

    private void bindClue(RoleClue clue) {
        List<Term> conditions = clue.holds().stream()
                .flatMap(condition -> Term.bind(condition, slice, Signal.REQUESTS, Set.of()).stream())
                .toList();
        if (conditions.size() == clue.holds().size()) {
            clues.add(new BoundClue(clue, conditions));
        }
    }

    /** For each cause, the first remedy that suits the series that are there. */
    Map<Cause, String> remedies() {
        Map<Cause, String> remedies = new EnumMap<>(Cause.class);
        profile()
                .remedies()
                .forEach((cause, all) -> all.stream()
                        .filter(remedy -> remedy.onlyIf().isEmpty()
                                || remedy.onlyIf().stream()
                                        .anyMatch(selector ->
                                                !slice.select(selector).isEmpty()))
                        .findFirst()
                        .ifPresent(remedy -> remedies.put(cause, remedy.text())));
        return remedies;
    }

    private boolean bind(Signal signal, Mapping mapping) {
        Set<Double> ignored = new HashSet<>(mapping.ignored());
        ignored.addAll(slice.profile().ignored());
        if (mapping.source() instanceof Mapping.Buckets buckets) {
            return bindHistogram(signal, mapping, buckets);
        }
        if (mapping.source() instanceof Mapping.SumAndCount pair) {
            Term sum = Term.bind(pair.sum(), slice, signal, ignored).orElse(null);
            Term count = Term.bind(pair.count(), slice, signal, ignored).orElse(null);
            if (sum == null || count == null) {
                return false;
            }
            addUnlessObserved(
                    signal,
                    (values, isNew, frame) ->
                            frame.add(signal, Distribution.of(Histogram.meanOnly(count.of(values), sum.of(values)))));
            return found(
                    signal,
                    mapping,
                    Stream.concat(sum.reads().stream(), count.reads().stream()).toList(),
                    sum.promql() + " / " + count.promql(),
                    "");
        }
        Expression expression = ((Mapping.Value) mapping.source()).expression();
        Term term = (mapping.allRanks()
                        ? Term.bind(expression, slice, signal, Signal.Merge.MAX, ignored)
                                .map(total -> total.times(slice.share()))
                        : Term.bind(expression, slice, signal, ignored))
                .orElse(null);
        if (term == null) {
            return false;
        }
        List<Reader> readers = signal.kind() == Signal.Kind.GAUGE ? gauges : counters;
        if (mapping.rise()) {
            readers = rises;
            term.reads().forEach(member -> risePlaces.set(member.index()));
        }
        readers.add((values, isNew, frame) -> {
            double value = term.of(values);
            if (signal.isPlausible(value)
                    && (Double.isNaN(frame.get(signal))
                            || (signal.kind() == Signal.Kind.COUNTER && frame.get(signal) == 0))) {
                frame.set(signal, value);
            }
        });
        return found(
                signal,
                mapping,
                term.reads(),
                signal.ofGpu() ? GpuQueries.ofMapping(signal, mapping, term) : term.promql(),
                "");
    }

    private boolean bindHistogram(Signal signal, Mapping mapping, Mapping.Buckets source) {
        List<Slice.Member> members = source.selectors()
                .flatMap(selector -> slice.select(selector).stream())
                .toList();
        List<HistogramIndexes> histograms = slice.parts(members, "le").stream()
                .flatMap(copies -> HistogramIndexes.of(copies, source).stream())
                .toList();
        if (histograms.isEmpty()) {
            return false;
        }
        addUnlessObserved(
                signal,
                (values, isNew, frame) ->
                        histograms.forEach(histogram -> frame.add(signal, histogram.read(values, isNew))));
        String selector = Term.selector(source.family(), members.get(0), slice);
        UnaryOperator<String> rate = suffix ->
                "rate(" + selector.replaceFirst("_(bucket|sum|count)(?=\\{|$)", suffix) + "[" + Origin.RANGE + "])";
        String scale = source.scale() == 1
                ? ""
                : " * "
                        + BigDecimal.valueOf(source.scale())
                                .stripTrailingZeros()
                                .toPlainString();
        return found(
                signal,
                mapping,
                members,
                "sum(" + rate.apply("_sum") + ") / sum(" + rate.apply("_count") + ")" + scale,
                histograms.stream().anyMatch(HistogramIndexes::hasBounds)
                        ? "sum by (le) (" + rate.apply("_bucket") + "))" + scale
                        : "");
    }

    private void addUnlessObserved(Signal signal, Reader reader) {
        counters.add((values, isNew, frame) -> {
            if (!frame.hasObservations(signal)) {
                reader.read(values, isNew, frame);
            }
        });
    }

    private boolean found(
            Signal signal, Mapping mapping, List<Slice.Member> members, String promql, String bucketsPromql) {
        if (signal.kind() != Signal.Kind.GAUGE) {
            members.forEach(member -> counterPlaces.set(member.index()));
        }
        List<String> series = members.stream()
                .map(member -> member.series().spelling())
                .distinct()
                .toList();
        origins.merge(
                signal,
                new Origin(mapping.recorded(), mapping.note(), series, promql, bucketsPromql, mapping.estimated()),
                (first, next) -> signal.ofGpu() ? GpuQueries.orElse(first, next) : first);
        return true;
    }
}
