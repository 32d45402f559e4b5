package dev.kvetch.model;

import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * One spell of trouble, with its consequences folded in.
 *
 * @param sources the replicas or targets that it affects
 * @param verdicts what the operator was told, and when; never empty
 * @param probes what probes of its sources showed while it was open
 */
public record Incident(
        int id,
        List<String> sources,
        long opened,
        OptionalLong closed,
        List<Verdict> verdicts,
        Explanation explanation,
        List<ProbeFinding> probes) {

    public record Verdict(long at, Cause cause, Severity severity) {}

    public String source() {
        return sources.size() == 1 ? sources.get(0) : "fleet";
    }

    public Cause cause() {
        return explanation.cause();
    }

    public boolean open() {
        return closed.isEmpty();
    }

    /** The worst severity reached. */
    public Severity severity() {
        return verdicts.stream().map(Verdict::severity).reduce(Severity.INFO, Severity::worse);
    }

    public Severity currentSeverity() {
        return verdicts.get(verdicts.size() - 1).severity();
    }

    public String summary() {
        String where = sources.size() == 1
                ? sources.get(0)
                : sources.size() + (cause() == Cause.UNREACHABLE ? " targets" : " replicas");
        if (cause() == Cause.UNREACHABLE) {
            return "Cannot scrape " + where + ": " + explanation.harm();
        }
        if (cause() == Cause.GATEWAY) {
            return cause().label() + (where.equals(cause().id()) ? "" : " at " + where) + ": " + explanation.harm();
        }
        String also = explanation
                .also()
                .map(second -> " and " + second.label().substring(0, 1).toLowerCase(Locale.ROOT)
                        + second.label().substring(1))
                .orElse("");
        return cause().label() + also
                + (cause() == Cause.RESTART ? " of " : " on ") + where + ": "
                + explanation.harm();
    }
}
