package dev.kvetch.kpi;

import dev.kvetch.model.Frame;
import dev.kvetch.model.Signal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The frames of several replicas merged into one: the fleet, or all that serve one model. */
final class GroupTrack {
    final Timeline timeline;
    private final Map<ReplicaTrack, Long> mergedUpTo = new WeakHashMap<>();
    private Exposure exposure = Exposure.NONE;

    GroupTrack(Timeline timeline) {
        this.timeline = timeline;
    }

    /** A member that has no hits to report must not add its look-ups to the fleet's rate. */
    private static boolean countsTowards(Signal counter, Frame span) {
        return counter != Signal.PREFIX_QUERIES || span.has(Signal.PREFIX_HITS);
    }

    Exposure exposure() {
        return exposure;
    }

    /**
     * Buckets are added as they came. Counters are added as rates, because members are scraped at different moments
     * and a tick may see two frames of one and none of another.
     *
     * @param members those that answer
     */
    void tick(long now, double usualSeconds, List<ReplicaTrack> members, List<GpuTrack> gpus, Exposure gpuExposure) {
        List<Frame> spans = new ArrayList<>();
        List<Frame> levels = new ArrayList<>();
        List<Frame> fresh = new ArrayList<>();
        for (ReplicaTrack member : members) {
            Frame latest = member.timeline.latest().orElseThrow();
            List<Frame> unmerged =
                    member.timeline.since(Math.min(latest.time(), mergedUpTo.getOrDefault(member, latest.time() - 1)));
            mergedUpTo.put(member, latest.time());
            fresh.addAll(unmerged);
            levels.add(latest);
            spans.add(unmerged.isEmpty() ? latest : Frame.over(unmerged));
        }
        double elapsed = timeline.latest()
                .map(before -> (now - before.time()) / 1000.0)
                .filter(gap -> gap > 0 && gap < 3 * usualSeconds)
                .orElse(usualSeconds);
        boolean counted = spans.stream().anyMatch(span -> span.seconds() > 0);
        Frame.Builder frame = new Frame.Builder(now, counted ? elapsed : 0);
        fresh.forEach(frame::addDistributions);
        for (Signal signal : Signal.ALL) {
            if (signal.kind() == Signal.Kind.COUNTER) {
                frame.set(
                        signal,
                        Signal.Merge.SUM.of(spans.stream()
                                .filter(span -> countsTowards(signal, span))
                                .mapToDouble(span -> span.rate(signal) * elapsed)
                                .toArray()));
            } else if (signal.kind() == Signal.Kind.GAUGE && !(signal.ofGpu() && signal.mappable())) {
                double[] values = levels.stream()
                        .mapToDouble(level -> level.value(signal))
                        .toArray();
                // All tokens over some of the GPUs would be a wrong cost, not a partial one.
                boolean needsAll =
                        signal == Signal.GPU_COUNT || signal == Signal.GPU_OWN_POWER || signal == Signal.KV_BYTES;
                frame.set(
                        signal,
                        needsAll && Arrays.stream(values).anyMatch(Double::isNaN)
                                ? Double.NaN
                                : signal.merge().of(values));
            }
        }
        GpuTrack.merge(gpus, frame);
        timeline.add(frame.build());
        exposure = Exposure.ofGroup(members.stream().map(ReplicaTrack::exposure).toList(), gpuExposure);
    }
}
