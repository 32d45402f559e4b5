package dev.kvetch.runtime.series;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Span;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The GPUs that a past total lacks because their replicas did not answer. Wherever a replica has a frame, that counts instead. */
final class SilentGpus {
    private final List<Downtime> downtimes;
    private final Span span;
    private final Map<String, Set<Long>> answeredSlots = new HashMap<>();
    private final IdentityHashMap<Downtime, Double> answeredSeconds = new IdentityHashMap<>();

    SilentGpus(List<Downtime> downtimes, Span span) {
        this.span = span;
        this.downtimes = downtimes.stream()
                .filter(downtime -> downtime.span().overlaps(span))
                .toList();
        this.downtimes.forEach(downtime -> answeredSlots.put(downtime.subject().name(), new HashSet<>()));
    }

    List<Downtime> all() {
        return downtimes;
    }

    void answered(String replica, long slot) {
        Optional.ofNullable(answeredSlots.get(replica)).ifPresent(slots -> slots.add(slot));
    }

    void answered(String replica, List<Frame> frames) {
        for (Downtime downtime : downtimes) {
            if (downtime.subject().name().equals(replica)) {
                Downtime part = downtime.within(span);
                answeredSeconds.put(
                        downtime,
                        frames.stream()
                                .mapToDouble(frame -> part.secondsIn(
                                        new Span(frame.time() - Math.round(frame.seconds() * 1000), frame.time())))
                                .sum());
            }
        }
    }

    /** @param time a moment of the slot */
    double inSlot(long slot, long time) {
        return count(time, name -> !answeredSlots.getOrDefault(name, Set.of()).contains(slot));
    }

    /** Of the replicas that gave no frame at all. */
    double atTheEnd() {
        return count(
                span.to(), name -> answeredSlots.getOrDefault(name, Set.of()).isEmpty());
    }

    double gpuSeconds(Downtime downtime) {
        return downtime.gpus() * Math.max(0, downtime.secondsIn(span) - answeredSeconds.getOrDefault(downtime, 0.0));
    }

    private double count(long time, Predicate<String> lacking) {
        return downtimes.stream()
                .filter(downtime -> downtime.span().holds(time)
                        && lacking.test(downtime.subject().name()))
                .mapToDouble(Downtime::gpus)
                .sum();
    }
}
