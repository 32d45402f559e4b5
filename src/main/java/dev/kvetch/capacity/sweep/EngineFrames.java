package dev.kvetch.capacity.sweep;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.result.SweepStep;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Keeps the frames of the replicas under load, so that each step can be compared with the engine's own figures. */
public final class EngineFrames {
    private static final long KEPT_MILLIS = 2 * 3_600_000;

    /** Of the largest batch. A place that has just been freed is filled a step later. */
    private static final double NEAR_PEAK_SHARE = 0.95;

    private final Predicate<String> replicas;
    private final long ahead;
    private final Map<String, Deque<Frame>> frames = new HashMap<>();
    private Map<Cause, String> remedies = Map.of();
    private long lastFailure;
    private boolean tokensArePrompt = true;

    /**
     * @param replicas chooses them by name
     * @param ahead the milliseconds by which the frames' clock is ahead of the load's, as a simulator's is after a hurry
     */
    public EngineFrames(Predicate<String> replicas, long ahead) {
        this.replicas = replicas;
        this.ahead = ahead;
    }

    /**
     * @param from when the frames that it rests on begin, in epoch milliseconds
     * @param outputTokens NaN unless the engine counts them as they are made
     */
    record Observed(
            SweepStep.Engine engine,
            long from,
            long to,
            double outputTokens,
            double requests,
            boolean restarted,
            boolean stoppedAnswering) {}

    public synchronized void observed(Observation observation) {
        // A canary's measurements are not the engine's own figures.
        if (replicas.test(observation.replica()) && !observation.recorded().isEmpty()) {
            Deque<Frame> kept = frames.computeIfAbsent(observation.replica(), name -> new ArrayDeque<>());
            kept.add(observation.frame());
            while (kept.getFirst().time() < observation.frame().time() - KEPT_MILLIS) {
                kept.removeFirst();
            }
            remedies = observation.remedies();
            tokensArePrompt &=
                    observation.recorded().getOrDefault(Signal.OUTPUT_TOKENS, Recorded.FINISH) != Recorded.FINISH;
        }
    }

    /** @param seconds how long the scrape took to fail */
    public synchronized void scrapeFailed(String target, long time, double seconds) {
        // A scrape that merely timed out may have met an engine that is busy.
        if (seconds < 4
                && frames.keySet().stream().anyMatch(name -> name.equals(target) || name.startsWith(target + "/"))) {
            lastFailure = time - ahead;
        }
    }

    synchronized Map<Cause, String> remedies() {
        return remedies;
    }

    synchronized Observed between(long from, long to) {
        List<List<Frame>> replicaFrames = frames.values().stream()
                .map(kept -> kept.stream()
                        .filter(frame ->
                                frame.time() - frame.seconds() * 1000 >= from + ahead && frame.time() <= to + ahead)
                        .toList())
                .filter(some -> !some.isEmpty())
                .toList();
        List<Frame> spans = replicaFrames.stream().map(Frame::over).toList();
        BiFunction<Signal.Merge, ToDoubleFunction<Frame>, Double> merged =
                (how, figure) -> how.of(spans.stream().mapToDouble(figure).toArray());
        ToDoubleFunction<Signal> rise = counter -> merged.apply(Signal.Merge.SUM, span -> span.value(counter));
        SweepStep.Engine engine = new SweepStep.Engine(
                merged.apply(Signal.Merge.SUM, span -> span.mean(Signal.RUNNING)),
                merged.apply(Signal.Merge.SUM, span -> span.high(Signal.RUNNING)),
                merged.apply(Signal.Merge.SUM, span -> span.mean(Signal.WAITING)),
                Signal.Merge.MEAN.of(replicaFrames.stream()
                        .mapToDouble(EngineFrames::waitedAtPeak)
                        .toArray()),
                merged.apply(Signal.Merge.MAX, span -> span.high(Signal.KV_USAGE)),
                rise.applyAsDouble(Signal.PREEMPTIONS),
                rise.applyAsDouble(Signal.PREFIX_HITS) / rise.applyAsDouble(Signal.PREFIX_QUERIES),
                spans.stream()
                        .map(span -> span.distribution(Signal.TTFT))
                        .reduce(Distribution.EMPTY, Distribution::plus)
                        .mean(),
                merged.apply(Signal.Merge.MEAN, span -> span.mean(Signal.GPU_BANDWIDTH)),
                spans.isEmpty()
                        ? Double.NaN
                        : spans.stream()
                                .mapToDouble(span -> span.value(Signal.GPU_COUNT))
                                .sum());
        return new Observed(
                engine,
                spans.stream()
                        .mapToLong(span -> span.time() - ahead - Math.round(span.seconds() * 1000))
                        .min()
                        .orElse(from),
                spans.stream().mapToLong(span -> span.time() - ahead).max().orElse(to),
                tokensArePrompt ? rise.applyAsDouble(Signal.OUTPUT_TOKENS) : Double.NaN,
                rise.applyAsDouble(Signal.REQUESTS),
                spans.stream().anyMatch(Frame::restarted),
                lastFailure >= from);
    }

    /** NaN when nothing waited. */
    private static double waitedAtPeak(List<Frame> scrapes) {
        double peak = scrapes.stream()
                .mapToDouble(frame -> frame.value(Signal.RUNNING))
                .max()
                .orElse(Double.NaN);
        return scrapes.stream()
                        .filter(frame -> frame.value(Signal.RUNNING) >= NEAR_PEAK_SHARE * peak)
                        .mapToDouble(frame -> frame.value(Signal.WAITING))
                        .sum()
                / scrapes.stream()
                        .mapToDouble(frame -> frame.value(Signal.WAITING))
                        .sum();
    }
}
