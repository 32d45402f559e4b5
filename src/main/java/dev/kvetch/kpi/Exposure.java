package dev.kvetch.kpi;

import dev.kvetch.model.Cause;
import dev.kvetch.model.Device;
import dev.kvetch.model.Origin;
import dev.kvetch.model.Reading;
import dev.kvetch.model.Recorded;
import dev.kvetch.model.Signal;
import dev.kvetch.model.Subject;
import dev.kvetch.profile.Mapping;
import dev.kvetch.profile.Profile;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which signals a replica, a GPU or a fleet gives and from where, and why it lacks the others. Immutable. */
final class Exposure {
    static final Exposure NONE = new Exposure(Map.of(), signal -> Optional.empty());

    private final Map<Signal, Origin> origins;
    private final Function<Signal, Optional<Reading.Missing>> reasons;

    private final Set<Signal> partial;

    private Exposure(Map<Signal, Origin> origins, Function<Signal, Optional<Reading.Missing>> reasons) {
        this(origins, reasons, Set.of());
    }

    private Exposure(
            Map<Signal, Origin> origins, Function<Signal, Optional<Reading.Missing>> reasons, Set<Signal> partial) {
        this.partial = partial;
        this.origins = origins;
        this.reasons = reasons;
    }

    static Exposure of(Binding binding, boolean ofGpu) {
        Profile profile = binding.profile();
        return new Exposure(binding.origins(), signal -> {
            if (signal.ofGpu() != ofGpu) {
                return Optional.empty();
            }
            String hint = binding.isUnsplit(signal)
                    ? "it is counted for the whole address, and cannot be split among its models"
                    : profile.hints().getOrDefault(signal, "");
            if (hint.isEmpty() && profile.mappings(signal).stream().anyMatch(Mapping::appearsOnUse)) {
                return Optional.of(new Reading.Missing(
                        Reading.Reason.NO_REQUESTS,
                        profile.name() + " writes this series once it has something to count"));
            }
            return hint.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Reading.Missing(Reading.Reason.NOT_EXPOSED, hint));
        });
    }

    static Exposure of(Subject subject) {
        return new Exposure(
                subject.origins(),
                signal -> Optional.ofNullable(subject.lacking().get(signal)));
    }

    /** @param own the part of this that the engine itself gives */
    Subject describe(
            String name,
            String target,
            Profile profile,
            String model,
            Optional<Device> device,
            List<String> gpus,
            Exposure own,
            Map<Cause, String> remedies) {
        Map<Signal, Reading.Missing> lacking = new EnumMap<>(Signal.class);
        // A gauge can be there and say "no data", as a cache that is off does.
        Signal.ALL.stream()
                .filter(signal -> !origins.containsKey(signal) || signal.kind() == Signal.Kind.GAUGE)
                .forEach(signal -> whyNot(signal).ifPresent(why -> lacking.put(signal, why)));
        return new Subject(
                name,
                target,
                profile.id(),
                profile.engine(),
                profile.name(),
                model,
                profile.inFrontOf(),
                device,
                gpus,
                origins,
                lacking,
                own.recorded(),
                remedies);
    }

    /** No GPU signal, for this reason. */
    static Exposure withoutGpus(Reading.Missing why) {
        return new Exposure(Map.of(), signal -> signal.ofGpu() ? Optional.of(why) : Optional.empty());
    }

    /** What any of them gives. A signal is an estimate when it is one in any. */
    static Exposure union(List<Exposure> all) {
        Map<Signal, Origin> origins = new EnumMap<>(Signal.class);
        for (Exposure one : all) {
            one.origins.forEach((signal, origin) -> origins.merge(signal, origin, Exposure::merged));
        }
        return new Exposure(
                origins,
                signal -> all.stream()
                        .flatMap(one -> one.reasons.apply(signal).stream())
                        .findFirst());
    }

    /** The same for a fleet, noting the signals that only some of its members give. */
    static Exposure ofGroup(List<Exposure> members, Exposure gpus) {
        Exposure all = union(Stream.concat(members.stream(), Stream.of(gpus)).toList());
        return new Exposure(
                all.origins,
                all.reasons,
                all.origins.keySet().stream()
                        .filter(signal -> !signal.ofGpu()
                                && members.stream()
                                        .anyMatch(
                                                member -> member.origin(signal).isEmpty()))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    boolean isPartial(Signal signal) {
        return partial.contains(signal);
    }

    /** Percentiles come from the histograms alone, so a member that has only a mean does not make them estimates. */
    private static Origin merged(Origin a, Origin b) {
        if (a.bucketsPromql().isEmpty() != b.bucketsPromql().isEmpty()) {
            return a.bucketsPromql().isEmpty() ? b : a;
        }
        return b.estimated() ? a.asEstimate() : a;
    }

    Exposure withCountersAsEstimates() {
        Map<Signal, Origin> rounded = new EnumMap<>(Signal.class);
        origins.forEach((signal, origin) ->
                rounded.put(signal, signal.kind() == Signal.Kind.GAUGE ? origin : origin.asEstimate()));
        return new Exposure(rounded, reasons);
    }

    /** Refuses the counters and distributions, for this reason. */
    Exposure withoutCounters(Reading.Missing why) {
        Map<Signal, Origin> gauges = new EnumMap<>(Signal.class);
        origins.forEach((signal, origin) -> {
            if (signal.kind() == Signal.Kind.GAUGE) {
                gauges.put(signal, origin);
            }
        });
        return new Exposure(gauges, signal -> origins.containsKey(signal) ? Optional.of(why) : reasons.apply(signal));
    }

    Optional<Origin> origin(Signal signal) {
        return Optional.ofNullable(origins.get(signal));
    }

    Optional<Reading.Missing> whyNot(Signal signal) {
        return reasons.apply(signal);
    }

    /** Without what a canary measures, whose few requests must not be taken for the traffic. */
    Map<Signal, Recorded> recorded() {
        Map<Signal, Recorded> moments = new EnumMap<>(Signal.class);
        origins.forEach(
                (signal, origin) -> moments.put(signal, origin.recorded().orElse(Recorded.PERIODIC)));
        moments.keySet()
                .removeIf(signal -> origin(signal).filter(Origin::ofCanary).isPresent());
        return moments;
    }
}
