package dev.kvetch.model.topology;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.DistributionSum;
import dev.kvetch.model.metric.Signal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Adds up the distributions of several replicas, so that a request that passes a router or a prefill node counts once. */
public final class RequestSum {
    private static final Set<Signal> WAITS =
            EnumSet.of(Signal.TTFT, Signal.QUEUE_TIME, Signal.PREFILL_TIME, Signal.E2E);

    private final DistributionSum observed = new DistributionSum();

    /** What routers and prefill nodes observed of the same requests. */
    private final Map<Share, DistributionSum> earlierStages = new EnumMap<>(Share.class);

    public DistributionSum stageOf(Share share) {
        return share.countsRequests()
                ? observed
                : earlierStages.computeIfAbsent(share, unused -> new DistributionSum());
    }

    /** Absent when no replica had the signal. */
    public Optional<Distribution> of(Signal signal) {
        Optional<Distribution> ofEngines = observed.of(signal);
        Distribution own = ofEngines.orElse(Distribution.EMPTY);
        Distribution seen = WAITS.contains(signal) ? ofSlowestStage(signal, own) : own;
        return ofEngines.isPresent() || seen.count() > 0 ? Optional.of(seen) : Optional.empty();
    }

    /**
     * A request waits at least as long as its slowest stage takes. Percentiles of stages cannot be added, so that
     * stage stands for the whole. One that saw under half of the requests stands beside the engines.
     */
    private Distribution ofSlowestStage(Signal signal, Distribution ofEngines) {
        Distribution slowest = ofEngines;
        for (DistributionSum stage : earlierStages.values()) {
            Distribution its = stage.of(signal).orElse(Distribution.EMPTY);
            if (its.count() > 0 && (slowest.count() == 0 || its.mean() > slowest.mean())) {
                slowest = its.count() < ofEngines.count() / 2 ? its.plus(ofEngines) : its;
            }
        }
        return slowest;
    }
}
