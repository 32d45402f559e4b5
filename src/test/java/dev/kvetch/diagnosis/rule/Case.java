package dev.kvetch.diagnosis.rule;

import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_CAPACITY;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_FULL;
import static dev.kvetch.diagnosis.feature.CacheFeatures.KV_USAGE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.LEAKED;
import static dev.kvetch.diagnosis.feature.CacheFeatures.MISS_SHARE;
import static dev.kvetch.diagnosis.feature.CacheFeatures.NEVER_FREED;
import static dev.kvetch.diagnosis.feature.CacheFeatures.PREEMPTING;
import static dev.kvetch.diagnosis.feature.CacheFeatures.PREFILL_GREW;
import static dev.kvetch.diagnosis.feature.CacheFeatures.REPORTS_HITS;
import static dev.kvetch.diagnosis.feature.CacheFeatures.USUAL_HITS;
import static dev.kvetch.diagnosis.feature.CacheFeatures.USUAL_PREFILL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.ARRIVALS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BATCH_FULL;
import static dev.kvetch.diagnosis.feature.DemandFeatures.BURSTY;
import static dev.kvetch.diagnosis.feature.DemandFeatures.CONTEXT;
import static dev.kvetch.diagnosis.feature.DemandFeatures.COUNTS_REQUESTS;
import static dev.kvetch.diagnosis.feature.DemandFeatures.OUTPUT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PEER_SHARE;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_LENGTH;
import static dev.kvetch.diagnosis.feature.DemandFeatures.PROMPT_PER_OUTPUT;
import static dev.kvetch.diagnosis.feature.DemandFeatures.QUEUED;
import static dev.kvetch.diagnosis.feature.DemandFeatures.SHEDDING;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.FROZE;
import static dev.kvetch.diagnosis.feature.FreezeFeatures.HUGE_PROMPTS;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_BANDWIDTH;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_CURRENT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_FAULT;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_IDLE;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_THROTTLED;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL;
import static dev.kvetch.diagnosis.feature.GpuFeatures.GPU_UTIL_SHIFT;
import static dev.kvetch.diagnosis.feature.PoolFeatures.HERDED;
import static dev.kvetch.diagnosis.feature.PoolFeatures.NEW_SETTINGS;
import static dev.kvetch.diagnosis.feature.PoolFeatures.PEERS_LEFT;
import static dev.kvetch.diagnosis.feature.PoolFeatures.PREFILL_QUEUES;
import static dev.kvetch.diagnosis.feature.StateFeatures.FAILURE_SHARE;
import static dev.kvetch.diagnosis.feature.StateFeatures.PEERS;
import static dev.kvetch.diagnosis.feature.StateFeatures.RESTART;
import static dev.kvetch.diagnosis.feature.StateFeatures.ROLE;
import static dev.kvetch.diagnosis.feature.StateFeatures.SEEN_HEALTHY;
import static dev.kvetch.diagnosis.feature.StateFeatures.SYMPTOMS;
import static dev.kvetch.diagnosis.feature.StepFeatures.NOTHING_RUNS;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_ALONE;
import static dev.kvetch.diagnosis.feature.StepFeatures.PREFILL_IN_STEPS;
import static dev.kvetch.diagnosis.feature.StepFeatures.PROGRESS;
import static dev.kvetch.diagnosis.feature.StepFeatures.SPECULATION;
import static dev.kvetch.diagnosis.feature.StepFeatures.STALL_TIME;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME;
import static dev.kvetch.diagnosis.feature.StepFeatures.STEP_TIME_FOR_WORK;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ADAPTERS;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ADAPTER_SLOTS;
import static dev.kvetch.diagnosis.feature.WaitFeatures.ANY_WAITING;
import static dev.kvetch.diagnosis.feature.WaitFeatures.FRONT_END;
import static dev.kvetch.diagnosis.feature.WaitFeatures.FRONT_END_CPU;
import static dev.kvetch.diagnosis.feature.WaitFeatures.KV_WAIT;

import dev.kvetch.diagnosis.baseline.Shift;
import dev.kvetch.diagnosis.feature.DemandFeatures;
import dev.kvetch.diagnosis.feature.Feature;
import dev.kvetch.diagnosis.feature.Features;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.feature.StateFeatures;
import dev.kvetch.diagnosis.feature.StepFeatures;
import dev.kvetch.diagnosis.feature.WaitFeatures;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.topology.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The features of a replica that was seen healthy and is unchanged, with some of them replaced. */
final class Case implements Features {
    static final Fact ABSENT = new Fact.Text("absent");

    private final Map<Feature<?>, Object> values = new HashMap<>();
    private final Set<Feature<?>> missing = new HashSet<>();
    private final List<String> changes = new ArrayList<>();

    Case() {
        Stream.of(
                        ARRIVALS,
                        PROMPT_LENGTH,
                        OUTPUT_LENGTH,
                        CONTEXT,
                        PROMPT_PER_OUTPUT,
                        KV_CAPACITY,
                        MISS_SHARE,
                        STEP_TIME,
                        STEP_TIME_FOR_WORK,
                        PREFILL_IN_STEPS,
                        GPU_UTIL_SHIFT)
                .forEach(feature -> values.put(feature, shift(0.3, 0.3)));
        Stream.of(SEEN_HEALTHY, COUNTS_REQUESTS, REPORTS_HITS, GPU_CURRENT)
                .forEach(feature -> values.put(feature, true));
        Stream.of(QUEUED, BATCH_FULL, KV_FULL, PREEMPTING, PREFILL_GREW, FROZE, HUGE_PROMPTS, GPU_IDLE, GPU_THROTTLED)
                .forEach(feature -> values.put(feature, false));
        Stream.of(KV_USAGE, GPU_UTIL, GPU_BANDWIDTH, PROGRESS).forEach(feature -> values.put(feature, level(0.75)));
        Stream.of(STALL_TIME, FAILURE_SHARE).forEach(feature -> values.put(feature, level(0)));
        values.put(SYMPTOMS, List.of(SymptomKind.SLO));
        values.put(USUAL_PREFILL, 0.3);
        values.put(GPU_FAULT, List.of());
        values.put(RESTART, StateFeatures.Restart.NONE);
        values.put(ROLE, Role.BOTH);
        values.put(SHEDDING, Shift.unknown(Derived.OFFERED_RATE));
        values.put(USUAL_HITS, 0.7);
        Stream.of(PEERS_LEFT, NEW_SETTINGS).forEach(feature -> values.put(feature, List.of()));
        Stream.of(BURSTY, NOTHING_RUNS, HERDED, PREFILL_QUEUES, NEVER_FREED, ANY_WAITING)
                .forEach(feature -> values.put(feature, false));
        Stream.of(LEAKED, PREFILL_ALONE).forEach(feature -> values.put(feature, level(0)));
        values.put(FRONT_END, new WaitFeatures.FrontEnd(shift(0.01, 0.01), shift(0.05, 0.05)));
        values.put(FRONT_END_CPU, level(0.1));
        values.put(KV_WAIT, shift(0.04, 0.04));
        values.put(ADAPTERS, level(1));
        values.put(ADAPTER_SLOTS, level(2));
        values.put(SPECULATION, new StepFeatures.Speculation(level(0.7), 0.7, 1));
        values.put(PEERS, peers(false, false));
        values.put(PEER_SHARE, share(1));
    }

    static Shift shift(double before, double now) {
        return new Shift(Kpi.ARRIVAL_RATE, figure(before), figure(now), 0.02);
    }

    static Fact.Level level(double value) {
        return new Fact.Level(Kpi.KV_USAGE, figure(value));
    }

    static Peers peers(boolean troubled, boolean othersSummarised) {
        WindowStats lately = new WindowStats(new Frame.Builder(0, 20).build(), Map.of());
        return new Peers(
                List.of(new Peers.Peer("b", lately, List.of(), troubled, Map.of())),
                List.of(),
                List.of(),
                othersSummarised);
    }

    static DemandFeatures.PeerShare share(double ratio) {
        return new DemandFeatures.PeerShare(
                shift(1, ratio), new Fact.AgainstPeers(Kpi.ARRIVAL_RATE, figure(ratio), List.of(figure(1))));
    }

    private static Fact.Figure figure(double value) {
        return new Fact.Figure("a", new Span(0, 10_000), value);
    }

    <T> Case with(Feature<T> feature, T value) {
        Case copy = new Case();
        copy.values.putAll(values);
        copy.missing.addAll(missing);
        copy.changes.addAll(changes);
        copy.values.put(feature, value);
        copy.changes.add(feature.toString());
        return copy;
    }

    Case times(Feature<Shift> feature, double factor) {
        return with(feature, shift(0.3, 0.3 * factor));
    }

    Case is(Feature<Boolean> feature) {
        return with(feature, true);
    }

    /** A missing figure is NaN, and a missing yes or no keeps its value. */
    <T> Case without(Feature<T> feature) {
        Case copy = with(feature, get(feature));
        copy.missing.add(feature);
        if (get(feature) instanceof Shift) {
            copy.values.put(feature, Shift.unknown(Kpi.ARRIVAL_RATE));
        } else if (get(feature) instanceof Fact.Level) {
            copy.values.put(feature, level(Double.NaN));
        }
        return copy;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T get(Feature<T> feature) {
        return (T) Objects.requireNonNull(values.get(feature), feature.toString());
    }

    @Override
    public Optional<Fact> missing(Feature<?> feature) {
        return missing.contains(feature) ? Optional.of(ABSENT) : Optional.empty();
    }

    @Override
    public String toString() {
        return "changed " + changes + ", missing " + missing;
    }
}
