package dev.kvetch.diagnosis.baseline;

import dev.kvetch.diagnosis.threshold.Learning;
import dev.kvetch.diagnosis.threshold.SampleSizes;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Quantity;
import dev.kvetch.model.kpi.WindowStats;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * What healthy looks like for a replica.
 *
 * @param part the replica that it was measured on
 * @param blocks the latest of the short spans that {@code stats} adds up, which show how much each figure wanders; may be empty
 * @param unbroken the longest part of {@code stats} that has no hole, so that a figure from it can be worked out again
 */
public record Baseline(
        Kind kind, String part, WindowStats stats, List<WindowStats> blocks, Optional<WindowStats> unbroken) {

    public Baseline(Kind kind, String part, WindowStats stats) {
        this(kind, part, stats, List.of(), Optional.empty());
    }

    public enum Kind {
        /** Seen while watching. */
        LEARNT,
        /** The server's counters at first contact, which may hold idle nights and part of the fault. */
        LIFETIME,
        /** A healthy replica of the same model, perhaps on other hardware. */
        PEER
    }

    /** Whether it rests on enough traffic to say what a request is like. */
    public boolean knowsRequests() {
        return Double.isNaN(stats.requests())
                ? stats.gaps() >= SampleSizes.BASELINE_GAPS
                : stats.requests() >= SampleSizes.BASELINE_REQUESTS;
    }

    /** Whether the replica was seen healthy, and its past is not just inferred. */
    public boolean learnt() {
        return kind == Kind.LEARNT;
    }

    public Fact.Figure figure(double value) {
        return figure(stats, value);
    }

    public Fact.Figure figure(WindowStats span, double value) {
        Fact.From from = switch (kind) {
            case LEARNT -> Fact.From.FRAMES;
            case LIFETIME -> Fact.From.LIFETIME;
            case PEER -> Fact.From.PEER;
        };
        return new Fact.Figure(
                part, RecentFrames.figure(part, span.frame(), value).span(), value, from);
    }

    /** @param leastNoise what chance does to the figure at the least, given the count behind it */
    public Shift shift(
            Quantity quantity,
            ToDoubleFunction<WindowStats> figure,
            RecentFrames recent,
            WindowStats now,
            double leastNoise) {
        double wander = wander(figure, now.seconds());
        return new Shift(
                quantity,
                figure(figure.applyAsDouble(stats)),
                recent.figure(now.frame(), figure.applyAsDouble(now)),
                Double.isNaN(wander) ? leastNoise : Math.max(leastNoise, wander));
    }

    /** The robust spread of the figure's logarithm between healthy spans of this length. */
    private double wander(ToDoubleFunction<WindowStats> figure, double seconds) {
        double[] logs = blocks.stream()
                .mapToDouble(figure)
                .map(Math::log)
                .filter(Double::isFinite)
                .toArray();
        if (logs.length < SampleSizes.SPREAD_BLOCKS) {
            return Double.NaN;
        }
        double spread = Statistics.robustSpread(logs);
        double blockSeconds = blocks.stream().mapToDouble(WindowStats::seconds).sum() / blocks.size();
        return spread * Math.sqrt(Math.min(1, blockSeconds / seconds) + 1.0 / logs.length);
    }

    /**
     * The longest that a step should take at this work. More requests, longer contexts and more prefill all slow it, and
     * each is given the benefit of the doubt, so that what is left over is the device or the host.
     */
    public double expectedStepTime(WindowStats now) {
        double step = stats.stepTime();
        double batch = stats.batch();
        Statistics.Line fit = Statistics.fit(blocks.stream()
                .filter(block -> Double.isFinite(block.stepTime() + block.batch()))
                .map(block -> new Statistics.Point(block.batch(), block.stepTime(), block.gaps()))
                .toList());
        double fitted = Math.max(0, fit.slope()) + fit.slopeError();
        double perRequest = Math.min(step / batch, Double.isNaN(fitted) ? Learning.BATCH_SHARE * step / batch : fitted);
        double longer = now.context() / stats.context();
        // Whatever the fit says, a context many times longer must be read in every step.
        double extraContext = longer > 1
                ? Math.max(perRequest, Learning.CONTEXT_SHARE * step / batch) * now.batch() * (longer - 1)
                : 0;
        double extraPrefill = stats.prefillTimePerToken() * (now.prefillPerStep() - stats.prefillPerStep());
        return step
                + perRequest * Math.max(0, now.batch() - batch)
                + extraContext
                + (extraPrefill > 0 ? extraPrefill : 0);
    }
}
