package dev.kvetch.diagnosis.triage;

import dev.kvetch.model.metric.Unit;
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
                (int) Math.ceil(required / carried * Math.max(1, run.setup().replicas()) - 1e-9));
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

    /** With more digits where it would otherwise read the same as the requirement. */
    private static String rate(double rate, double required) {
        return rate != required && Unit.COUNT.format(rate).equals(Unit.COUNT.format(required))
                ? BigDecimal.valueOf(rate)
                                .round(new MathContext(4))
                                .stripTrailingZeros()
                                .toPlainString() + " /s"
                : Unit.PER_SECOND.format(rate);
    }
}
