package dev.kvetch.diagnosis;

import dev.kvetch.model.kpi.WindowStats;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What healthy looks like for a replica.
 *
 * @param blocks the latest of the short spans that {@code vitals} adds up, which show how much each figure wanders; may be empty
 */
record Reference(Kind kind, WindowStats vitals, List<WindowStats> blocks) {
    private static final int ENOUGH_REQUESTS = 10;
    private static final int ENOUGH_GAPS = 400;
    private static final int ENOUGH_BLOCKS = 4;

    /** The share of a step that grows with the batch, until that is learnt. On a GPU it is usually less. */
    private static final double USUAL_ELASTICITY = 0.3;

    enum Kind {
        /** Seen while watching. */
        LEARNT,
        /** The server's counters at first contact, which may hold idle nights and part of the fault. */
        LIFETIME,
        /** A healthy replica of the same model, perhaps on other hardware. */
        PEER
    }

    /** Whether it rests on enough traffic to say what a request is like. */
    boolean knowsRequests() {
        return Double.isNaN(vitals.requests()) ? vitals.gaps() >= ENOUGH_GAPS : vitals.requests() >= ENOUGH_REQUESTS;
    }

    /**
     * @param leastNoise what chance does to the figure at the least, given the count behind it
     */
    Shift shift(WindowStats now, ToDoubleFunction<WindowStats> figure, double leastNoise) {
        double wander = wander(figure, now.seconds());
        return new Shift(
                figure.applyAsDouble(vitals),
                figure.applyAsDouble(now),
                Double.isNaN(wander) ? leastNoise : Math.max(leastNoise, wander));
    }

    /** The robust spread of the figure's logarithm between healthy spans of this length. */
    private double wander(ToDoubleFunction<WindowStats> figure, double seconds) {
        double[] logs = blocks.stream()
                .mapToDouble(figure)
                .map(Math::log)
                .filter(Double::isFinite)
                .sorted()
                .toArray();
        if (logs.length < ENOUGH_BLOCKS) {
            return Double.NaN;
        }
        double median = logs[logs.length / 2];
        double spread = 1.4826
                * Arrays.stream(logs)
                        .map(log -> Math.abs(log - median))
                        .sorted()
                        .toArray()[logs.length / 2];
        double blockSeconds = blocks.stream().mapToDouble(WindowStats::seconds).sum() / blocks.size();
        return spread * Math.sqrt(Math.min(1, blockSeconds / seconds) + 1.0 / logs.length);
    }

    /**
     * The longest that a step should take at this work. More requests, longer contexts and more prefill all slow it, and
     * each is given the benefit of the doubt, so that what is left over is the device or the host.
     */
    double expectedStepTime(WindowStats now) {
        double step = vitals.stepTime();
        double batch = vitals.batch();
        Line fit = Line.through(blocks.stream()
                .filter(block -> Double.isFinite(block.stepTime() + block.batch()))
                .map(block -> new Line.Point(block.batch(), block.stepTime(), block.gaps()))
                .toList());
        double fitted = Math.max(0, fit.slope()) + fit.slopeError();
        double perRequest = Math.min(step / batch, Double.isNaN(fitted) ? USUAL_ELASTICITY * step / batch : fitted);
        double longer = now.context() / vitals.context();
        // Whatever the fit says, a context many times longer must be read in every step.
        double extraContext =
                longer > 1 ? Math.max(perRequest, USUAL_ELASTICITY * step / batch / 3) * now.batch() * (longer - 1) : 0;
        double extraPrefill = vitals.prefillTimePerToken() * (now.prefillPerStep() - vitals.prefillPerStep());
        return step
                + perRequest * Math.max(0, now.batch() - batch)
                + extraContext
                + (extraPrefill > 0 ? extraPrefill : 0);
    }
}
