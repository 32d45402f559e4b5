package dev.kvetch.diagnosis;

import dev.kvetch.model.cause.Cause;
import java.util.EnumSet;
import java.util.Optional;
import java.util.StringJoiner;

/** Prints the table of accuracy on the simulator that docs/diagnosis.md holds. Arguments: the first seed, and how many. */
public final class SimulatedAccuracy {
    private SimulatedAccuracy() {}

    public static void main(String[] args) {
        int first = Integer.parseInt(args[0]);
        int seeds = Integer.parseInt(args[1]);
        System.out.println(
                "| Cause | 1 s scrapes | 15 s scrapes | GPU values 5 s apart | Like SGLang | Like TGI |\n|---|---|---|---|---|---|");
        for (Cause cause : EnumSet.complementOf(EnumSet.of(Cause.GATEWAY))) {
            String scenario = cause == Cause.UNEXPLAINED ? "busy-but-healthy" : cause.id();
            Optional<Cause> truth = Optional.of(cause).filter(real -> real != Cause.UNEXPLAINED);
            StringJoiner row = new StringJoiner(" | ", "| ", " |")
                    .add(truth.map(real -> "`" + real.id() + "`").orElse("none (traffic doubles)"));
            for (Outcome.Setting setting : Outcome.Setting.values()) {
                int right = 0;
                int wrong = 0;
                int sure = 0;
                for (int seed = first; seed < first + seeds; seed++) {
                    Outcome outcome = Outcome.of(Outcome.scenario(scenario), seed, setting);
                    right += outcome.verdict().equals(truth) ? 1 : 0;
                    wrong += outcome.verdict()
                                    .filter(named -> named != cause && named != Cause.UNEXPLAINED)
                                    .isPresent()
                            ? 1
                            : 0;
                    sure += outcome.confidentlyWrong(cause).isEmpty() ? 0 : 1;
                    if (!outcome.verdict().equals(truth)
                            || !outcome.confidentlyWrong(cause).isEmpty()) {
                        System.err.println(scenario + " " + setting + " seed " + seed + ": " + outcome.shownFor()
                                + ", confident of " + outcome.confident());
                    }
                }
                String wrongly = wrong > 0 ? ", " + wrong + " wrong" : "";
                row.add(right + wrongly + (sure > 0 ? ", " + sure + "!" : ""));
            }
            System.out.println(row);
        }
    }
}
