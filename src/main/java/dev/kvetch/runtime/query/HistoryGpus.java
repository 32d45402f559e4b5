package dev.kvetch.runtime.query;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.storage.history.History;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads every GPU's trends from history. */
final class HistoryGpus {
    /** With more seconds than this over all the GPUs, the roll-ups of minutes are read. */
    private static final long MOST_SECONDS = 250_000;

    /** History notes a GPU whose values stand still only every 10 s, so a shorter silence is no gap. */
    private static final long HELD_MILLIS = 25_000;

    private static final Map<Kpi, Signal> SIGNALS = Map.of(
            Kpi.GPU_UTIL,
            Signal.GPU_UTIL,
            Kpi.GPU_TEMPERATURE,
            Signal.GPU_TEMPERATURE,
            Kpi.GPU_POWER,
            Signal.GPU_POWER,
            Kpi.GPU_MEMORY_USED,
            Signal.GPU_MEMORY_USED,
            Kpi.GPU_CLOCK,
            Signal.GPU_CLOCK);

    private HistoryGpus() {}

    /** The trends begin with the first frame in the span, so that a short past fills their width. */
    static GpuTrends read(SiteHistory history, Span span) {
        Set<String> ids = history.database.subjects(history::holds, span).stream()
                .filter(subject -> subject.device().isPresent())
                .map(Subject::name)
                .collect(Collectors.toSet());
        Map<String, List<Frame>> frames = new HashMap<>();
        history.frames(
                ids::contains,
                span,
                ids.size() * span.length().toSeconds() > MOST_SECONDS ? History.Detail.MINUTES : History.Detail.WHOLE,
                stored -> frames.put(
                        stored.get(0).subject().name(),
                        stored.stream().map(Observation::frame).toList()));
        Span known = new Span(
                Math.max(
                        span.from(),
                        frames.values().stream()
                                .mapToLong(own -> own.get(0).start())
                                .reduce(span.to(), Math::min)),
                span.to());
        Map<String, Map<Kpi, List<Double>>> byGpu = new HashMap<>();
        frames.forEach((id, own) -> byGpu.put(
                id,
                GpuTrends.KPIS.stream()
                        .collect(Collectors.toMap(
                                kpi -> kpi, kpi -> steps(own, requireNonNull(SIGNALS.get(kpi)), known)))));
        return new GpuTrends(known, byGpu);
    }

    /** A step keeps the value that would worry: the lowest clock, and the highest of the others. */
    private static List<Double> steps(List<Frame> frames, Signal signal, Span span) {
        double[] steps = new double[GpuTrends.STEPS];
        Arrays.fill(steps, Double.NaN);
        boolean lowest = signal == Signal.GPU_CLOCK;
        for (int i = 0; i < frames.size(); i++) {
            Frame frame = frames.get(i);
            double value = lowest ? frame.low(signal) : frame.high(signal);
            long next = i + 1 < frames.size() ? frames.get(i + 1).start() : span.to();
            long until = next - frame.time() <= Math.max(HELD_MILLIS, 1500 * frame.seconds())
                    ? Math.max(next, frame.time())
                    : frame.time();
            for (int step = step(frame.start(), span); step <= step(until, span); step++) {
                if (Double.isNaN(steps[step]) || (lowest ? value < steps[step] : value > steps[step])) {
                    steps[step] = value;
                }
            }
        }
        return Arrays.stream(steps).boxed().toList();
    }

    private static int step(long time, Span span) {
        return (int) Math.max(
                0,
                Math.min(
                        GpuTrends.STEPS - 1,
                        (time - span.from())
                                * GpuTrends.STEPS
                                / Math.max(1, span.length().toMillis())));
    }
}
