package dev.kvetch.kpi;

import dev.kvetch.model.Frame;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.Signal;
import dev.kvetch.model.Unit;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * One way to work a KPI out from signals.
 *
 * @param promql with {@code %s} for each input's own PromQL, in order; empty when there is no short equivalent
 * @param derived whether the result is an inference, and not just what the server measured in other terms
 */
record Formula(
        Kpi kpi,
        Shape shape,
        List<Signal> inputs,
        String text,
        String promql,
        boolean derived,
        ToDoubleFunction<Inputs> function) {
    enum Shape {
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
    record Inputs(Frame window, Frame latest, double gpuPrice) {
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
            return gpuPrice * level(Signal.GPU_COUNT) / 3600;
        }
    }

    boolean needsPrice() {
        return kpi.unit() == Unit.MONEY;
    }

    boolean needsIncreases() {
        return inputs.stream().anyMatch(input -> input.kind() != Signal.Kind.GAUGE);
    }
}
