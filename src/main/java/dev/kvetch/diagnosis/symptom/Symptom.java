package dev.kvetch.diagnosis.symptom;

import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.SymptomKind;
import dev.kvetch.model.kpi.Severity;
import java.util.Comparator;
import java.util.List;

/**
 * One way in which users are hurt, or are about to be.
 *
 * @param excess how far past its limit or healthy level it is, as a ratio
 */
public record Symptom(SymptomKind kind, Severity severity, double excess, List<Fact> facts) {
    /** A full KV cache is not what users feel, so it does not come first even when it is critical. */
    static final Comparator<Symptom> WORST_FIRST = Comparator.comparing(
                    (Symptom symptom) -> symptom.severity() != Severity.CRITICAL || symptom.kind() == SymptomKind.KV)
            .thenComparing(Symptom::kind)
            .thenComparing(Comparator.comparingDouble(Symptom::excess).reversed());
}
