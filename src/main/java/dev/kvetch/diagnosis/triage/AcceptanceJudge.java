package dev.kvetch.diagnosis.triage;

import dev.kvetch.diagnosis.threshold.SweepLimits;
import dev.kvetch.model.result.Acceptance;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.OptionalInt;

/** Holds a sweep against the rate that it is required to carry. Only a step that was run can pass or fail it. */
final class AcceptanceJudge {
    private static final MathContext DIGITS = new MathContext(SweepLimits.DIGIT_COUNT);
    private static final MathContext MORE_DIGITS = new MathContext(SweepLimits.CLOSE_DIGIT_COUNT);

    private AcceptanceJudge() {}

    static Optional<Acceptance> judge(SweepRun run, Optional<SweepStep> best, boolean conclusive) {
        return run.terms().required().stream()
                .mapToObj(required -> conclusive
                        ? judge(run, best, required)
                        : new Acceptance(
                                required,
                                Acceptance.Outcome.INCONCLUSIVE,
                                "the run is inconclusive",
                                OptionalInt.empty()))
                .findFirst();
    }

    private static Acceptance judge(SweepRun run, Optional<SweepStep> best, double required) {
        if (best.isEmpty()) {
            double lowest = run.offered(run.steps().get(0));
            return lowest > required
                    ? new Acceptance(
                            required,
                            Acceptance.Outcome.INCONCLUSIVE,
                            "even the lowest step, at " + rate(lowest, required) + ", was above it",
                            OptionalInt.empty())
                    : new Acceptance(
                            required, Acceptance.Outcome.FAIL, "no step was inside the SLO", OptionalInt.empty());
        }
        double carried = run.offered(best.get());
        OptionalInt replicas = OptionalInt.of(
                (int) Math.ceil(required / carried * Math.max(1, run.setup().replicas()) - SweepLimits.ROUNDING_SHARE));
        String held = "the SLO held at " + rate(carried, required) + (run.kind() == LoadKind.SPEED ? " arriving" : "");
        if (carried >= required) {
            return new Acceptance(required, Acceptance.Outcome.PASS, held, replicas);
        }
        double broke = run.firstOutside().map(run::offered).orElse(Double.NaN);
        if (Double.isNaN(broke)) {
            return new Acceptance(
                    required, Acceptance.Outcome.INCONCLUSIVE, held + ", and no higher load was tried", replicas);
        }
        String both = held + " and broke at "
                + (run.kind().isOpen()
                        ? rate(broke, required)
                        : run.kind().format(run.firstOutside().orElseThrow().load()) + ", with " + rate(broke, required)
                                + " served");
        return broke > required
                ? new Acceptance(
                        required,
                        Acceptance.Outcome.INCONCLUSIVE,
                        both + ", and no load between them was tried",
                        replicas)
                : new Acceptance(required, Acceptance.Outcome.FAIL, both, replicas);
    }

    /** With enough digits to check the verdict and the replicas needed by hand. */
    private static String rate(double rate, double required) {
        BigDecimal usual = BigDecimal.valueOf(rate).round(DIGITS);
        boolean alike = usual.compareTo(BigDecimal.valueOf(required).round(DIGITS)) == 0;
        return (alike ? BigDecimal.valueOf(rate).round(MORE_DIGITS) : usual)
                        .stripTrailingZeros()
                        .toPlainString() + " /s";
    }
}
