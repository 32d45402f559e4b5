package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which signals a replica, a GPU or a fleet gives and from where, and why it lacks the others.
 *
 * @param partial the signals that only some members of a fleet give
 */
public record Exposure(Map<Signal, Origin> origins, Map<Signal, Reading.Missing> lacking, Set<Signal> partial) {
    public static final Exposure NONE = new Exposure(Map.of(), Map.of());

    public Exposure(Map<Signal, Origin> origins, Map<Signal, Reading.Missing> lacking) {
        this(origins, lacking, Set.of());
    }

    /** No GPU signal, for this reason. */
    public static Exposure withoutGpus(Reading.Missing why) {
        Map<Signal, Reading.Missing> lacking = new EnumMap<>(Signal.class);
        Signal.ALL.stream().filter(Signal::ofGpu).forEach(signal -> lacking.put(signal, why));
        return new Exposure(Map.of(), lacking);
    }

    /** What any of them gives. A signal is an estimate when it is one in any. */
    public static Exposure union(List<Exposure> all) {
        Map<Signal, Origin> origins = new EnumMap<>(Signal.class);
        Map<Signal, Reading.Missing> lacking = new EnumMap<>(Signal.class);
        for (Exposure one : distinct(all)) {
            one.origins.forEach((signal, origin) -> origins.merge(signal, origin, Exposure::merged));
            one.lacking.forEach(lacking::putIfAbsent);
        }
        return new Exposure(origins, lacking);
    }

    /** The same for a fleet, noting the signals that only some of its members give.
     *
     * @param others its GPUs, and the parts that add only a few signals
     */
    public static Exposure ofGroup(List<Exposure> members, List<Exposure> others) {
        List<Exposure> kinds = distinct(members);
        Exposure all = union(Stream.concat(kinds.stream(), others.stream()).toList());
        return new Exposure(
                all.origins,
                all.lacking,
                all.origins.keySet().stream()
                        .filter(signal -> !signal.ofGpu()
                                && kinds.stream()
                                        .anyMatch(
                                                member -> member.origin(signal).isEmpty()))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    /** With the origins of these signals alone. */
    public Exposure only(Predicate<Signal> kept) {
        Map<Signal, Origin> some = new EnumMap<>(Signal.class);
        some.putAll(origins);
        some.keySet().removeIf(kept.negate());
        return new Exposure(some, Map.of());
    }

    public Exposure withCountersAsEstimates() {
        Map<Signal, Origin> rounded = new EnumMap<>(Signal.class);
        origins.forEach((signal, origin) ->
                rounded.put(signal, signal.kind() == Signal.Kind.GAUGE ? origin : origin.asEstimate()));
        return new Exposure(rounded, lacking);
    }

    /** Refuses the counters and distributions, for this reason. */
    public Exposure withoutCounters(Reading.Missing why) {
        Map<Signal, Origin> gauges = new EnumMap<>(Signal.class);
        Map<Signal, Reading.Missing> refused = new EnumMap<>(Signal.class);
        refused.putAll(lacking);
        origins.forEach((signal, origin) -> {
            refused.put(signal, why);
            if (signal.kind() == Signal.Kind.GAUGE) {
                gauges.put(signal, origin);
            }
        });
        return new Exposure(gauges, refused);
    }

    public Optional<Origin> origin(Signal signal) {
        return Optional.ofNullable(origins.get(signal));
    }

    public Optional<Reading.Missing> whyNot(Signal signal) {
        return Optional.ofNullable(lacking.get(signal));
    }

    /** The reasons that can apply. A gauge can be there and say "no data", as a cache that is off does. */
    public Map<Signal, Reading.Missing> possibleReasons() {
        Map<Signal, Reading.Missing> possible = new EnumMap<>(Signal.class);
        possible.putAll(lacking);
        possible.keySet().removeIf(signal -> origins.containsKey(signal) && signal.kind() != Signal.Kind.GAUGE);
        return possible;
    }

    /** Without what a canary measures, whose few requests must not be taken for the traffic. */
    public Map<Signal, Recorded> recorded() {
        Map<Signal, Recorded> moments = new EnumMap<>(Signal.class);
        origins.forEach(
                (signal, origin) -> moments.put(signal, origin.recorded().orElse(Recorded.PERIODIC)));
        moments.keySet()
                .removeIf(signal -> origin(signal).filter(Origin::ofCanary).isPresent());
        return moments;
    }

    /** Percentiles come from the histograms alone, so a member that has only a mean does not make them estimates. */
    private static Origin merged(Origin a, Origin b) {
        if (a.bucketsPromql().isEmpty() != b.bucketsPromql().isEmpty()) {
            return a.bucketsPromql().isEmpty() ? b : a;
        }
        return b.estimated() ? a.asEstimate() : a;
    }

    /** By identity. A fleet's replicas share a few instances, and comparing their contents would be slow. */
    private static List<Exposure> distinct(List<Exposure> all) {
        Set<Exposure> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return all.stream().filter(seen::add).toList();
    }
}
