package dev.kvetch.diagnosis.verify;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Quantity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Holds the rest of an explanation to its chain. The rules look at other spans than the chain does, so they can disagree. */
public final class Verifier {

    /** The KPIs of which a derived quantity is made. */
    private static final Map<Quantity, Set<Kpi>> MADE_OF = Map.of(
            Derived.CONTEXT, Set.of(Kpi.PROMPT_LENGTH, Kpi.OUTPUT_LENGTH),
            Derived.MISS_SHARE, Set.of(Kpi.PREFIX_HIT_RATE),
            Derived.STEP_TIME, Set.of(Kpi.STEPS, Kpi.ITL));

    private Verifier() {}

    /** A cause is not ruled out by a figure that "held" while the chain shows that it moved. */
    public static Explanation verified(Explanation why) {
        Set<Kpi> moved = why.chain().stream().map(Explanation.Link::kpi).collect(Collectors.toSet());
        List<Explanation.Note> ruledOut = new ArrayList<>();
        List<Explanation.Note> notChecked = new ArrayList<>(why.notChecked());
        for (Explanation.Note note : why.ruledOut()) {
            if (note.reason() instanceof Fact.Held held
                    && moved.stream()
                            .anyMatch(kpi -> kpi.equals(held.quantity())
                                    || MADE_OF.getOrDefault(held.quantity(), Set.of())
                                            .contains(kpi))) {
                notChecked.add(new Explanation.Note(note.cause(), Condition.MOVED_TOO));
            } else {
                ruledOut.add(note);
            }
        }
        return why.withNotes(List.copyOf(ruledOut), List.copyOf(notChecked));
    }

    /** What was once the verdict was seen, so it is never listed as ruled out. */
    public static Explanation without(Set<Cause> earlier, Explanation why) {
        return why.withNotes(
                why.ruledOut().stream()
                        .filter(note -> !earlier.contains(note.cause()))
                        .toList(),
                why.notChecked());
    }
}
