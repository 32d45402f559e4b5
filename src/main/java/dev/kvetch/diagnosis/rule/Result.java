package dev.kvetch.diagnosis.rule;

import dev.kvetch.diagnosis.threshold.Weights;
import dev.kvetch.model.cause.CausalGraph;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Kpi;
import java.util.List;
import java.util.stream.Stream;

/** A rule's answer. */
public sealed interface Result {
    /**
     * @param weight how much of the trouble it accounts for, on the scale of {@link Weights}
     * @param story how the cause leads to the symptoms
     * @param chain the KPIs that it can move, from {@link CausalGraph}
     */
    record Fits(double weight, Explanation.Confidence confidence, List<Fact> story, List<Kpi> chain) implements Result {
        Fits and(List<? extends Fact> more) {
            return new Fits(
                    weight,
                    confidence,
                    Stream.<Fact>concat(story.stream(), more.stream()).toList(),
                    chain);
        }

        Fits andIf(boolean holds, Fact fact) {
            return holds ? and(List.of(fact)) : this;
        }

        /** With the first KPI that a second cause has moved, without which its name would stand unexplained. */
        public Fits withRootOf(Fits second) {
            for (Fact fact : second.story) {
                if (fact instanceof Fact.Moved moved && moved.quantity() instanceof Kpi root && !chain.contains(root)) {
                    return and(List.of(moved))
                            .along(Stream.concat(chain.stream(), Stream.of(root))
                                    .toList());
                }
            }
            return this;
        }

        Fits along(List<Kpi> otherChain) {
            return new Fits(weight, confidence, story, otherChain);
        }
    }

    /** Something that was measured speaks against it. */
    record RuledOut(Fact reason) implements Result {}

    /** What would decide it is missing. */
    record NotChecked(Fact reason) implements Result {}

    /** It cannot occur here, such as uneven routing with one replica, and is not listed. */
    record NotApplicable() implements Result {}
}
