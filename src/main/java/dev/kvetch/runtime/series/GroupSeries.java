package dev.kvetch.runtime.series;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.ingest.frames.GpuAssignment;
import dev.kvetch.ingest.frames.GpuTracker;
import dev.kvetch.ingest.frames.ReplicaTracker;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Share;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;

/** The frames of several replicas merged into one: the fleet, or all that serve one model. */
final class GroupSeries {
    final Timeline timeline;
    private final Function<ReplicaTracker, Timeline> timelines;
    private final Map<ReplicaTracker, Long> mergedUpTo = new WeakHashMap<>();
    private final GpuAssignment.Assigned cards = GpuAssignment.Assigned.none("");

    /** Each point of a chart holds on to it, and its queries name every GPU, so equal ones are one object. */
    private Exposure exposure = Exposure.NONE;
    /** Those that a chart still holds. A member that flaps brings the same few back again and again. */
    private final Map<Exposure, WeakReference<Exposure>> exposures = new WeakHashMap<>();

    /** What each member had counted when it last answered, by its name. */
    private final Map<String, Double> gpuSecondsOf = new HashMap<>();

    private double gpuSeconds;
    private long withRates;
    private long grewAt;

    GroupSeries(Timeline timeline, Function<ReplicaTracker, Timeline> timelines) {
        this.timelines = timelines;
        this.timeline = timeline;
    }

    Exposure exposure() {
        return exposure;
    }

    /** When more members last began to give rates than had before. */
    long grewAt() {
        return grewAt;
    }

    /**
     * @param members those that answer
     * @param silentGpus those of the members that do not, which are paid for all the same
     * @param withoutGpus says why there are no {@code gpus}, if there are none
     */
    void tick(
            long now,
            double usualSeconds,
            Map<ReplicaTracker, Share> members,
            double silentGpus,
            List<GpuTracker> gpus,
            Optional<Exposure> withoutGpus) {
        double elapsed = timeline.latest()
                .map(before -> (now - before.time()) / 1000.0)
                .filter(gap -> gap > 0 && gap < 3 * usualSeconds)
                .orElse(usualSeconds);
        FrameSum sum = new FrameSum();
        List<Exposure> whole = new ArrayList<>();
        List<Exposure> others = new ArrayList<>(
                List.of(withoutGpus.orElseGet(() -> cards.with(gpus).exposure())));
        members.forEach((member, share) -> {
            Frame latest = member.latest();
            List<Frame> unmerged = timelines
                    .apply(member)
                    .since(Math.min(latest.time(), mergedUpTo.getOrDefault(member, latest.time() - 1)));
            mergedUpTo.put(member, latest.time());
            Frame span = unmerged.isEmpty() ? latest : Frame.over(unmerged);
            // Stored scrapes come seldom, or many at once, and each tick takes only its own share of them.
            if ((member.isSummarised() || member.target.stored().isPresent()) && span.seconds() > 0) {
                sum.observePart(span, elapsed / span.seconds(), share);
            } else {
                unmerged.forEach(one -> sum.observe(one, share));
            }
            sum.add(span, latest, true, share);
            if (share.counts(Signal.GPU_SECONDS) && latest.has(Signal.GPU_SECONDS)) {
                countGpuTime(member.name, latest.value(Signal.GPU_SECONDS));
            }
            if (share.countsRequests()) {
                whole.add(member.exposure());
            } else {
                others.add(member.exposure().only(share::counts));
            }
        });
        long giving = members.keySet().stream()
                .filter(member -> member.latest().seconds() > 0)
                .count();
        grewAt = withRates > 0 && giving > withRates ? now : grewAt;
        withRates = giving;

        Frame.Builder frame = sum.builder(now, sum.seconds() > 0 ? elapsed : 0);
        frame.set(Signal.GPU_COUNT, frame.get(Signal.GPU_COUNT) + silentGpus);
        if (!gpuSecondsOf.isEmpty()) {
            frame.set(Signal.GPU_SECONDS, gpuSeconds);
        }
        // From the GPUs themselves, since two replicas may share one.
        Signal.ALL.stream()
                .filter(signal -> signal.ofGpu() && signal.mappable())
                .forEach(signal -> frame.set(signal, Double.NaN));
        GpuTracker.merge(gpus, frame);
        timeline.add(frame.build());
        Exposure latest = Exposure.ofGroup(whole, others);
        if (!latest.equals(exposure)) {
            exposure = requireNonNullElse(
                    exposures.computeIfAbsent(latest, WeakReference::new).get(), latest);
        }
    }

    /** The total keeps what a member used before it fell silent or left. One that returns may count from zero. */
    private void countGpuTime(String member, double total) {
        Double before = gpuSecondsOf.put(member, total);
        gpuSeconds += before == null || total < before ? total : total - before;
    }
}
