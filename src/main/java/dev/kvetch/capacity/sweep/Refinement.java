package dev.kvetch.capacity.sweep;

import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Chooses the loads that close in on a sweep's answers, once doubling has passed them. */
final class Refinement {
    /** Between the loads on either side of the SLO's edge. A step between closer ones would only measure noise. */
    private static final double WORTH_REFINING_FACTOR = 1.12;

    /** A rate is rounded to two significant digits, so that it is easy to read and to type again. */
    private static final MathContext RATE_PRECISION = new MathContext(2);

    private Refinement() {}

    /** First the required rate, then the batch size that the engine stood at, and then halfway between the SLO's two sides. */
    static OptionalDouble next(Capacity capacity, double most) {
        SweepRun run = capacity.run();
        if (run.steps().stream().anyMatch(SweepStep::engineDied)) {
            return OptionalDouble.empty();
        }
        boolean integral = run.kind() == LoadKind.CONCURRENCY;
        double inside = capacity.best().map(SweepStep::load).orElse(Double.NaN);
        double outside = run.firstOutside().map(SweepStep::load).orElse(Double.NaN);
        DoubleStream required = run.terms().required().stream()
                .filter(rate -> run.kind() == LoadKind.RATE && rate < outside && !(rate <= inside));
        DoubleStream cap = capacity.batchCap().stream().filter(found -> integral);
        DoubleStream halfway = DoubleStream.of((inside + outside) / 2)
                .filter(middle -> outside > WORTH_REFINING_FACTOR * inside)
                .map(middle -> integral
                        ? Math.floor(middle)
                        : BigDecimal.valueOf(middle).round(RATE_PRECISION).doubleValue());
        return Stream.of(required, cap, halfway)
                .flatMapToDouble(loads -> loads)
                .filter(load -> load > 0 && load <= most && run.steps().stream().noneMatch(step -> step.load() == load))
                .findFirst();
    }
}
