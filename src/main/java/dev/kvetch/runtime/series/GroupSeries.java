package dev.kvetch.runtime.series;

import dev.kvetch.ingest.frames.GpuTracker;
import dev.kvetch.ingest.frames.ReplicaTracker;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;

/** The frames of several replicas merged into one: the fleet, or all that serve one model. */
final class GroupSeries {
    final Timeline timeline;
    private final Function<ReplicaTracker, Timeline> timelines;
    private final Map<ReplicaTracker, Long> mergedUpTo = new WeakHashMap<>();
    private Exposure exposure = Exposure.NONE;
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

    /** @param members those that answer */
    void tick(
            long now,
            double usualSeconds,
            Map<ReplicaTracker, Share> members,
            List<GpuTracker> gpus,
            Exposure gpuExposure) {
        double elapsed = timeline.latest()
                .map(before -> (now - before.time()) / 1000.0)
                .filter(gap -> gap > 0 && gap < 3 * usualSeconds)
                .orElse(usualSeconds);
        FrameSum sum = new FrameSum();
        List<Exposure> whole = new ArrayList<>();
        List<Exposure> others = new ArrayList<>(List.of(gpuExposure));
        members.forEach((member, share) -> {
            Frame latest = member.latest();
            List<Frame> unmerged = timelines
                    .apply(member)
                    .since(Math.min(latest.time(), mergedUpTo.getOrDefault(member, latest.time() - 1)));
            mergedUpTo.put(member, latest.time());
            if (member.isSummarised() && latest.seconds() > 0) {
                sum.observePart(latest, elapsed / latest.seconds(), share);
            } else {
                unmerged.forEach(one -> sum.observe(one, share));
            }
            sum.add(unmerged.isEmpty() ? latest : Frame.over(unmerged), latest, true, share);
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
        // From the GPUs themselves, since two replicas may share one.
        Signal.ALL.stream()
                .filter(signal -> signal.ofGpu() && signal.mappable())
                .forEach(signal -> frame.set(signal, Double.NaN));
        GpuTracker.merge(gpus, frame);
        timeline.add(frame.build());
        exposure = Exposure.ofGroup(whole, others);
    }
}
