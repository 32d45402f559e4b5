package dev.kvetch.model.cause;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Stat;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The case for one cause at one moment.
 *
 * @param symptom what users feel most
 * @param story how the cause leads to that
 * @param chain the KPIs that moved, from the root to what users feel
 * @param actions the mitigation first, then the lasting fix
 * @param also a second cause that is at work beside the first
 * @param caveats what makes the times uncertain
 */
public record Explanation(
        Cause cause,
        Confidence confidence,
        List<Fact> symptom,
        List<Fact> story,
        List<Link> chain,
        List<Note> ruledOut,
        List<Note> notChecked,
        List<Advice> actions,
        Optional<Cause> also,
        List<Fact> caveats) {

    /** For what is seen directly, with no other cause to weigh it against. */
    public static Explanation observed(Cause cause, Fact symptom, Fact story, Advice advice) {
        return new Explanation(
                cause,
                Confidence.HIGH,
                List.of(symptom),
                List.of(story),
                List.of(),
                List.of(),
                List.of(),
                List.of(advice),
                Optional.empty(),
                List.of());
    }

    public Explanation withCaveat(Fact first) {
        return withCaveats(Stream.concat(Stream.of(first), caveats.stream()).toList());
    }

    public Explanation withCaveats(List<Fact> all) {
        return new Explanation(cause, confidence, symptom, story, chain, ruledOut, notChecked, actions, also, all);
    }

    public Explanation withSymptom(List<Fact> present) {
        return new Explanation(cause, confidence, present, story, chain, ruledOut, notChecked, actions, also, caveats);
    }

    public Explanation withChain(List<Link> links) {
        return new Explanation(cause, confidence, symptom, story, links, ruledOut, notChecked, actions, also, caveats);
    }

    public Explanation withStory(List<Fact> told) {
        return new Explanation(cause, confidence, symptom, told, chain, ruledOut, notChecked, actions, also, caveats);
    }

    /** Tells of a lost target in the past tense. */
    public Explanation afterOutage() {
        return withFact(Condition.REPLICA_DOWN::equals, Condition.WAS_DOWN)
                .withFact(Condition.PORT_CLOSED::equals, Condition.PORT_WAS_CLOSED)
                .withFact(
                        Set.of(Condition.TUNNEL_DOWN, Condition.PROMETHEUS_DOWN)::contains,
                        Condition.WERE_OUT_OF_SIGHT);
    }

    /** Tells another fact in place of those of its story that are outdated. */
    public Explanation withFact(Predicate<Fact> outdated, Fact instead) {
        return withStory(
                story.stream().map(fact -> outdated.test(fact) ? instead : fact).toList());
    }

    public Explanation withActions(List<Advice> advised) {
        return new Explanation(cause, confidence, symptom, story, chain, ruledOut, notChecked, advised, also, caveats);
    }

    public Explanation withNotes(List<Note> setAside, List<Note> unchecked) {
        return new Explanation(cause, confidence, symptom, story, chain, setAside, unchecked, actions, also, caveats);
    }

    /** Whether nobody is hurt yet. */
    public boolean isForecast() {
        return caveats.contains(Condition.ONLY_A_FORECAST);
    }

    /** The symptom as history keeps it. Empty for one that has not been stored. */
    public String storedSymptom() {
        return symptom.get(0) instanceof Fact.Text text ? text.sentence() : "";
    }

    public enum Confidence {
        LOW,
        MEDIUM,
        HIGH;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        public Confidence lower() {
            return this == HIGH ? MEDIUM : LOW;
        }
    }

    /**
     * A KPI that moved. Each figure names the replica and the span that it was measured on.
     *
     * @param before its value is NaN when the healthy level was never seen
     * @param worst the furthest that it has been from there
     * @param estimated whether the figures come from a model, and not straight from the KPI's own series
     */
    public record Link(
            Kpi kpi, Stat stat, Fact.Figure before, Fact.Figure now, Fact.Figure worst, long since, boolean estimated) {
        /** Whether a figure of its KPI is still off the healthy level, the way that it moved and as both are printed. */
        public boolean isOff(double figure) {
            double healthy = before.value();
            return Double.isNaN(healthy + figure)
                    || ((figure - healthy) * (worst.value() - healthy) > 0
                            && !kpi.unit().format(figure).equals(kpi.unit().format(healthy)));
        }

        /** Whether it has come most of the way back. */
        public boolean easing() {
            double healthy = Double.isNaN(before.value()) ? 0 : before.value();
            return (now.value() - healthy) / (worst.value() - healthy) < 0.4
                    || (isOff(worst.value()) && !isOff(now.value()));
        }
    }

    /** Why another cause was set aside, or could not be judged. */
    public record Note(Cause cause, Fact reason) {}

    /** The chain in order of onset. Links that began together keep their causal order. */
    public List<Link> byOnset() {
        return chain.stream().sorted(Comparator.comparingLong(Link::since)).toList();
    }
}
