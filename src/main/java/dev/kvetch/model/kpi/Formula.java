package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * One way to work a KPI out from signals.
 *
 * @param promql with {@code %s} for each input's own PromQL, in order; empty when there is no short equivalent
 * @param derived whether the result is an inference, and not just what the server measured in other terms
 */
public record Formula(
        Shape shape,
        List<Signal> inputs,
        String text,
        String promql,
        boolean derived,
        ToDoubleFunction<Inputs> function) {
    public enum Shape {
        /** The input's percentiles and mean. */
        DISTRIBUTION,
        /** A distribution's mean, counted as its first input is. */
        MEAN,
        /** The input's latest level. */
        LEVEL,
        /** An increase, which is shown per second. */
        COUNTED,
        OUTCOMES,
        OTHER
    }

    /** {@code latest} holds the gauges, because the window also remembers those that have since gone. */
    public record Inputs(Frame window, Frame latest, KpiReader.Options options) {
        double rise(Signal counter) {
            return window.value(counter);
        }

        double rate(Signal counter) {
            return window.rate(counter);
        }

        double level(Signal gauge) {
            return latest.value(gauge);
        }

        double mean(Signal distribution) {
            return window.distribution(distribution).mean();
        }

        double costPerSecond() {
            return options.gpuPrice().orElse(Double.NaN) * level(Signal.GPU_COUNT) / 3600;
        }
    }

    /** The signal as it is: a distribution's percentiles, a counter's rate or a gauge's level. */
    static Formula of(Signal signal) {
        return switch (signal.kind()) {
            case DISTRIBUTION ->
                new Formula(
                        Shape.DISTRIBUTION,
                        List.of(signal),
                        "the rise of the sum ÷ the rise of the count over the window",
                        "%s",
                        false,
                        in -> in.mean(signal));
            case COUNTER -> counted(List.of(signal), "the counter's rise ÷ the window", "%s", in -> in.rise(signal));
            case GAUGE ->
                new Formula(
                        Shape.LEVEL,
                        List.of(signal),
                        "the latest value; of several, " + merging(signal),
                        "%s",
                        false,
                        in -> in.level(signal));
        };
    }

    /** Of two gauges, or of two counters. Counters are preferred to an engine's own ratio, whose span it chooses. */
    static Formula ratio(Signal part, Signal whole, String text) {
        ToDoubleFunction<Inputs> ofLevels = in -> in.level(part) / in.level(whole);
        // The two counters can move at different moments, which must not give more than 100%.
        ToDoubleFunction<Inputs> ofRises =
                in -> in.rise(whole) > 0 ? Math.min(1, in.rise(part) / in.rise(whole)) : Double.NaN;
        return new Formula(
                Shape.OTHER,
                List.of(part, whole),
                text,
                "%s / %s",
                false,
                part.kind() == Signal.Kind.GAUGE ? ofLevels : ofRises);
    }

    static Formula counted(List<Signal> inputs, String text, String promql, ToDoubleFunction<Inputs> increase) {
        return new Formula(Shape.COUNTED, inputs, text, promql, false, increase);
    }

    static Formula meanOf(List<Signal> inputs, String text, String promql, ToDoubleFunction<Inputs> mean) {
        return new Formula(Shape.MEAN, inputs, text, promql, true, mean);
    }

    static Formula estimate(List<Signal> inputs, String text, String promql, ToDoubleFunction<Inputs> value) {
        return new Formula(Shape.OTHER, inputs, text, promql, true, value);
    }

    static Formula outcomes(String text) {
        return new Formula(Shape.OUTCOMES, List.of(Signal.COMPLETED, Signal.REQUESTS), text, "%s / %s", false, in -> 0);
    }

    Formula asEstimate() {
        return new Formula(shape, inputs, text, promql, true, function);
    }

    boolean needsIncreases() {
        for (Signal input : inputs) {
            if (input.kind() != Signal.Kind.GAUGE) {
                return true;
            }
        }
        return false;
    }

    private static String merging(Signal signal) {
        return switch (signal.merge()) {
            case SUM -> "their sum";
            case MEAN -> "their mean";
            case MAX -> "the highest";
            case MIN -> "the lowest";
            case BITS -> "all together";
        };
    }
}
