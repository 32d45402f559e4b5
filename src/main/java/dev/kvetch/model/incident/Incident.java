package dev.kvetch.model.incident;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.result.ProbeFinding;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One episode of trouble, with its consequences.
 *
 * @param sources the replicas or targets at its root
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
        Optional<String> rolloutOf,
        Details details) {

    /** Harm that can be seen comes before a lost connection, and then the worse comes first. */
    public static final Comparator<Incident> MOST_URGENT = Comparator.comparing(
                    (Incident incident) -> incident.currentSeverity() == Severity.INFO)
            .thenComparing(incident -> incident.details().root().kind() == Root.Kind.CONNECTION)
            .thenComparing(Incident::currentSeverity, Comparator.reverseOrder());

    public enum State {
        OPEN,
        RECOVERING,
        RESOLVED;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The id by which people and other programs name it. */
    public String key() {
        return details.key();
    }

    /** It holds until it is handed back, or the incident grows worse. */
    public Optional<Response> acknowledgement() {
        return details.responses().stream()
                .filter(response ->
                        response.kind() == Response.Kind.ACKNOWLEDGED || response.kind() == Response.Kind.HANDED_BACK)
                .reduce((earlier, later) -> later)
                .filter(last -> last.kind() == Response.Kind.ACKNOWLEDGED && !isWorseSince(last.at()));
    }

    /** Whether it has reached a higher severity since, or has lost a further replica. */
    boolean isWorseSince(long time) {
        return details.spreadAt() > time
                || severity()
                        != verdicts.stream()
                                .filter(verdict -> verdict.at() <= time)
                                .map(Verdict::severity)
                                .reduce(verdicts.get(0).severity(), Severity::worse);
    }

    public Incident withResponses(List<Response> all) {
        return new Incident(
                id, sources, opened, closed, verdicts, explanation, probes, rolloutOf, details.withResponses(all));
    }

    public Incident withExplanation(Explanation other) {
        return new Incident(id, sources, opened, closed, verdicts, other, probes, rolloutOf, details);
    }

    /** Whether it is known only from before Kvetch was last started. */
    public boolean isUnconfirmed() {
        return explanation.symptom().contains(Condition.CHECKING_AFTER_RESTART)
                || explanation.caveats().contains(Condition.NOT_SEEN_SINCE_RESTART)
                || wasCutOff();
    }

    public State state() {
        if (!open()) {
            return State.RESOLVED;
        }
        return details.recovering() ? State.RECOVERING : State.OPEN;
    }

    /** Its sources, and then the replicas that suffer from it. */
    public List<String> affected() {
        return Stream.concat(sources.stream(), details.effects().stream().map(Details.Effect::source))
                .toList();
    }

    /** The replica that its chain was measured on. One that does not answer has no figures, so an outage has its first effect's. */
    public String chainSource() {
        return hasChainOfPeer() ? details.effects().get(0).source() : sources.get(0);
    }

    public boolean hasChainOfPeer() {
        return cause() == Cause.UNREACHABLE
                && !explanation.chain().isEmpty()
                && !details.effects().isEmpty();
    }

    /** When the source did not answer, up to {@code end} at the latest. */
    public List<Span> outages(String source, long end) {
        NavigableMap<Long, Boolean> down = new TreeMap<>();
        boolean alarmed = false;
        for (Verdict verdict : sources.contains(source) ? verdicts : List.<Verdict>of()) {
            boolean recovered = alarmed && verdict.severity() == Severity.INFO;
            down.put(verdict.at(), verdict.cause() == Cause.UNREACHABLE && !recovered);
            alarmed |= verdict.severity() != Severity.INFO;
        }
        details.chapters().stream()
                .filter(chapter -> chapter.source().equals(source))
                .forEach(chapter -> down.put(chapter.at(), chapter.cause() == Cause.UNREACHABLE));
        long last = closed.orElse(end);
        return down.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(start ->
                        new Span(start.getKey(), Objects.requireNonNullElse(down.higherKey(start.getKey()), last)))
                .toList();
    }

    /** The incident that took over its replicas, where it closed for that reason and not because they had recovered. */
    public Optional<Incident> mergedInto(Collection<Incident> all) {
        if (open() || currentSeverity() == Severity.INFO || isUnconfirmed()) {
            return Optional.empty();
        }
        long end = closed.getAsLong();
        return all.stream()
                .filter(other -> other.severity() != Severity.INFO
                        && other.opened <= end
                        && other.closed.orElse(Long.MAX_VALUE) > end
                        && !Collections.disjoint(other.affected(), sources))
                .findFirst();
    }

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
                rolloutOf,
                details);
    }

    public boolean wasCutOff() {
        return explanation.caveats().contains(Condition.WATCHING_STOPPED);
    }

    public Incident as(int newId, OptionalLong end) {
        return new Incident(newId, sources, opened, end, verdicts, explanation, probes, rolloutOf, details);
    }

    /** Whether two consoles that watch one fleet would mean the same by them. */
    public boolean repeats(Incident other) {
        return key().equals(other.key())
                || (cause() == other.cause()
                        && Math.abs(opened - other.opened) < 30_000
                        && opened <= other.closed.orElse(Long.MAX_VALUE)
                        && other.opened <= closed.orElse(Long.MAX_VALUE)
                        && !Collections.disjoint(sources, other.sources));
    }
}
