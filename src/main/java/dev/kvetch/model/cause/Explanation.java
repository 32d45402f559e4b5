package dev.kvetch.model.cause;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Stat;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The case for one cause at one moment.
 *
 * @param harm what users feel, such as "first tokens take 19 s, up from 80 ms"
 * @param story how the cause leads to the harm, in a sentence or two
 * @param chain the KPIs that moved, from the root to what users feel
 * @param actions the mitigation first, then the lasting fix
 * @param caveat says so when the order of the links cannot be told
 * @param also a second cause that is at work beside the first
 */
public record Explanation(
        Cause cause,
        Confidence confidence,
        String harm,
        String story,
        List<Link> chain,
        List<Note> ruledOut,
        List<Note> notChecked,
        List<String> actions,
        Optional<Cause> also,
        Optional<String> caveat) {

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
     * A KPI that moved.
     *
     * @param before NaN when its healthy level was never seen
     * @param worst the furthest that it has been from there
     */
    public record Link(Kpi kpi, Stat stat, double before, double now, double worst, long since) {
        /** Whether it has come most of the way back. */
        public boolean easing() {
            double healthy = Double.isNaN(before) ? 0 : before;
            return (now - healthy) / (worst - healthy) < 0.4;
        }
    }

    /** Why another cause was set aside, or could not be judged. */
    public record Note(Cause cause, String reason) {}

    /** The chain in order of onset. Links that began together keep their causal order. */
    public List<Link> byOnset() {
        return chain.stream().sorted(Comparator.comparingLong(Link::since)).toList();
    }
}
