package dev.kvetch.model.incident;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.result.ProbeFinding;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One episode of trouble, with its consequences.
 *
 * @param sources the replicas or targets that it affects
 * @param verdicts what the operator was told, and when; never empty
 * @param probes what probes of its sources showed while it was open
 * @param rolloutOf the discovery source whose replicas are being replaced, when it only notes that
 */
public record Incident(
        int id,
        List<String> sources,
        long opened,
        OptionalLong closed,
        List<Verdict> verdicts,
        Explanation explanation,
        List<ProbeFinding> probes,
        Optional<String> rolloutOf) {

    public boolean isRollout() {
        return rolloutOf.isPresent();
    }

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

    /** When its worst verdict had been given for a while, and it had not begun to fade. */
    public long height() {
        long worst = verdicts.stream()
                .filter(verdict -> verdict.severity() == severity() && verdict.cause() == cause())
                .mapToLong(Verdict::at)
                .findFirst()
                .orElse(opened);
        return worst + Math.max(0, Math.min(25_000, (closed.orElse(Long.MAX_VALUE) - worst) / 2));
    }

    /** For one that was open when it was last seen, at {@code end}. */
    public Incident cutOff(int newId, long end) {

        return new Incident(
                newId,
                sources,
                opened,
                OptionalLong.of(end),
                verdicts,
                explanation.withCaveat(Condition.WATCHING_STOPPED),
                probes,
                rolloutOf);
    }

    public boolean wasCutOff() {
        return explanation.caveats().contains(Condition.WATCHING_STOPPED);
    }

    public Incident as(int newId, OptionalLong end) {
        return new Incident(newId, sources, opened, end, verdicts, explanation, probes, rolloutOf);
    }

    /** Whether two consoles that watch one fleet would mean the same by them. */
    public boolean repeats(Incident other) {
        return cause() == other.cause()
                && Math.abs(opened - other.opened) < 30_000
                && opened <= other.closed.orElse(Long.MAX_VALUE)
                && other.opened <= closed.orElse(Long.MAX_VALUE)
                && !Collections.disjoint(sources, other.sources);
    }
}
