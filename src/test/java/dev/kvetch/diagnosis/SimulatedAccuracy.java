package dev.kvetch.diagnosis;

import dev.kvetch.model.Cause;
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
                "| Cause | 1 s scrapes | 15 s scrapes | GPU values 30 s apart | Like SGLang | Like TGI |\n|---|---|---|---|---|---|");
        for (Cause cause : EnumSet.complementOf(EnumSet.of(Cause.GATEWAY))) {
            String scenario = cause == Cause.UNEXPLAINED ? "busy-but-healthy" : cause.id();
            Optional<Cause> truth = Optional.of(cause).filter(real -> real != Cause.UNEXPLAINED);
            StringJoiner row = new StringJoiner(" | ", "| ", " |")
                    .add(truth.map(real -> "`" + real.id() + "`").orElse("none (traffic doubles)"));
            for (Drill.Setting setting : Drill.Setting.values()) {
                int right = 0;
                int wrong = 0;
                int sure = 0;
                for (int seed = first; seed < first + seeds; seed++) {
                    Drill drill = Drill.of(Drill.scenario(scenario), seed, setting);
                    right += drill.verdict().equals(truth) ? 1 : 0;
                    wrong += drill.verdict()
                                    .filter(named -> named != cause && named != Cause.UNEXPLAINED)
                                    .isPresent()
                            ? 1
                            : 0;
                    sure += drill.confidentlyWrong(cause).isEmpty() ? 0 : 1;
                    if (!drill.verdict().equals(truth)
                            || !drill.confidentlyWrong(cause).isEmpty()) {
                        System.err.println(scenario + " " + setting + " seed " + seed + ": " + drill.shownFor()
                                + ", confident of " + drill.confident());
                    }
                }
                row.add(right + (wrong > 0 ? ", " + wrong + " wrong" : "") + (sure > 0 ? ", " + sure + "!" : ""));
            }
            System.out.println(row);
        }
    }
}
