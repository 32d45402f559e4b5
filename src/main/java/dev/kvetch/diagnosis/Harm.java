package dev.kvetch.diagnosis;

import dev.kvetch.model.kpi.Severity;
import java.util.Comparator;

/**
 * One way in which users are hurt, or are about to be.
 *
 * @param excess how far past its limit or healthy level it is, as a ratio
 * @param words such as "first tokens take 19 s, up from 80 ms"
 */
record Harm(Kind kind, Severity severity, double excess, String words) {
    /** In the order in which they make the headline. */
    enum Kind {
        STALL,
        ERRORS,
        SLO,
        FREEZES,
        QUEUE,
        KV,
        MEMORY,
        /** Inside the SLO, and clearly worse than before. */
        SLOWER,
        FORECAST
    }

    static final Comparator<Harm> WORST_FIRST = Comparator.comparing(
                    (Harm harm) -> harm.severity() != Severity.CRITICAL || harm.kind() == Kind.KV)
            .thenComparing(Harm::kind)
            .thenComparing(Comparator.comparingDouble(Harm::excess).reversed());
}
