package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Cost;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One source's part in an incident.
 *
 * @param replica empty for a target that never answered as an engine
 * @param sharedFailure the problem, when many targets may fail for one reason
 * @param since when it got its cause
 * @param ending the outage or restart that it is in now, while it keeps its earlier cause
 */
public record Member(
        String source,
        Optional<Replica> replica,
        Optional<Problem> sharedFailure,
        Assessment assessment,
        long since,
        Optional<Details.Chapter> ending) {

    private static final Set<Cause> ENDINGS = EnumSet.of(Cause.RESTART, Cause.UNREACHABLE);

    public static Member of(String source, Optional<Replica> replica, Assessment assessment, long now) {
        return new Member(source, replica, Optional.empty(), assessment, now, Optional.empty());
    }

    Cause cause() {
        return assessment.cause();
    }

    boolean alarms() {
        return assessment.severity() != Severity.INFO;
    }

    boolean isEnding() {
        return ENDINGS.contains(cause());
    }

    String model() {
        return replica.map(Replica::model).orElse("");
    }

    Role role() {
        return replica.map(Replica::role).orElse(Role.BOTH);
    }

    boolean isEngine() {
        return role() != Role.ROUTER;
    }

    Optional<String> host() {
        return replica.flatMap(known -> known.placement().label(Placement.HOST));
    }

    /** Its explanation, for an incident that has these roots. Its own error must not pass for that of them all. */
    Explanation explanationAmong(Collection<Member> roots) {
        Explanation why = assessment.advised();
        Optional<String> own = scrapeError();
        boolean mixed = own.isPresent()
                && roots.stream()
                        .filter(other -> !other.source.equals(source))
                        .map(Member::scrapeError)
                        .anyMatch(error -> error.isPresent() && !error.equals(own));
        return mixed
                ? why.withSymptom(Stream.concat(why.symptom().stream(), Stream.of(Condition.AMONG_OTHER_ERRORS))
                        .toList())
                : why;
    }

    private Optional<String> scrapeError() {
        return assessment.explanation().symptom().stream()
                .flatMap(fact -> fact instanceof Fact.ScrapeFailed failed
                        ? Stream.of(failed.problem().summary())
                        : Stream.empty())
                .findFirst();
    }

    /** A crash or a restart is how an incident goes on or ends, and not what it was. So a root keeps its cause through them. */
    Member followedBy(Member next, boolean isRoot) {
        if (next.cause() == cause()) {
            return new Member(source, next.replica, next.sharedFailure, next.assessment, since, Optional.empty());
        }
        boolean wasOutage = cause() == Cause.UNREACHABLE && next.since - since >= Delays.BRIEF_OUTAGE_MILLIS;
        Details.Chapter chapter = ending.filter(same -> same.cause() == next.cause())
                .orElse(new Details.Chapter(next.since, source, next.cause()));
        if (!next.isEnding()
                || !isRoot
                || !alarms()
                || (isEnding() && !wasOutage)
                || next.since - chapter.at() >= Delays.START_UP_MILLIS) {
            return next;
        }
        Fact present = next.cause() == Cause.RESTART ? Condition.RESTARTED_SINCE : Condition.STOPPED_ANSWERING;
        Severity severity = next.assessment.severity().worse(Severity.WARNING);
        return new Member(
                source,
                next.replica,
                sharedFailure,
                saying(present, severity, next.assessment.cost()),
                since,
                Optional.of(chapter));
    }

    /** Kvetch has lost its way to the replica, so what it last saw stands. */
    Member outOfSight() {
        return new Member(
                source,
                replica,
                sharedFailure,
                saying(Condition.NOT_SEEN_NOW, assessment.severity(), assessment.cost()),
                since,
                ending);
    }

    private Assessment saying(Fact symptom, Severity severity, Cost cost) {
        return new Assessment(
                severity,
                0,
                assessment.explanation().withSymptom(List.of(symptom)),
                symptom != Condition.RESTARTED_SINCE,
                assessment.rank(),
                cost,
                assessment.advisor());
    }
}
