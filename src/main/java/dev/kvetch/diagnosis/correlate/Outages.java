package dev.kvetch.diagnosis.correlate;

import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.episode.Absence;
import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.episode.ReplicaState;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Judges targets whose scrapes fail. One that is starting, or was drained and is not missed, is only noted. */
public final class Outages {

    /** @param exit empty for a target that has never answered as a replica */
    private record Failing(long since, Optional<ReplicaState.Exit> exit, boolean isNew) {}

    /**
     * One failed scrape.
     *
     * @param serving false for a GPU exporter, whose loss hurts no user
     * @param allFailing whether every target fails, which points at the network and not at each of them
     */
    public record Failure(String source, Problem problem, boolean serving, boolean allFailing, double took) {}

    private final Map<String, Failing> failing = new HashMap<>();
    private final Set<String> alarmed = new HashSet<>();
    private final Set<String> known = new HashSet<>();
    private final Roster roster;
    private final IncidentLog log;

    /** When a target first answered for the second time. One that is first tried after that is new. */
    private long underWay = Long.MAX_VALUE;

    public Outages(Roster roster, IncidentLog log) {
        this.roster = roster;
        this.log = log;
    }

    public boolean isFailing(String source) {
        return failing.containsKey(source);
    }

    /** Returns what came before this answer. */
    public Absence answered(String source, boolean restarted, long now) {
        boolean first = known.add(source);
        Failing was = failing.remove(source);
        boolean wasAlarm = alarmed.remove(source);
        if (first) {
            if (was == null ? now - Delays.FIRST_SCRAPE_MILLIS > underWay : was.isNew()) {
                return Absence.NEW;
            }
        } else {
            underWay = Math.min(underWay, now);
        }
        if (was == null && !restarted) {
            return Absence.NONE;
        }
        Optional<ReplicaState> own = roster.state(source);
        return !wasAlarm
                        && own.filter(state -> state.exit() != ReplicaState.Exit.ABRUPT && hasLivePeer(state, now))
                                .isPresent()
                ? Absence.PLANNED
                : Absence.FAILED;
    }

    public void failed(Failure failure, Site site, long now) {
        String source = failure.source();
        Optional<ReplicaState> own = roster.state(source);
        roster.failed(source);
        // One time-out of a replica that has answered before can mean busy. From one that never has, it is enough.
        long tried = now - (long) (failure.took() * 1000);
        Failing first = new Failing(
                own.isPresent() ? now : tried,
                own.map(ReplicaState::exit),
                tried - Delays.FIRST_SCRAPE_MILLIS > underWay && !known.contains(source));
        Failing outage = failing.merge(
                source,
                first,
                (earlier, later) ->
                        new Failing(Math.min(earlier.since(), later.since()), earlier.exit(), earlier.isNew()));
        if (now - outage.since() < Delays.UNREACHABLE_MILLIS) {
            return;
        }
        roster.stopped(source, outage.since());
        Problem problem = failure.problem();
        boolean lostSight =
                failure.allFailing() || problem.kind() == Problem.Kind.TUNNEL || problem.kind() == Problem.Kind.DENIED;
        Optional<Condition> excuse =
                lostSight || alarmed.contains(source) ? Optional.empty() : excuse(outage, own, now);
        if (excuse.isPresent()) {
            Explanation note = Explanation.observed(Cause.UNREACHABLE, excuse.get(), excuse.get(), Advice.Step.NOTHING);
            log.report(Member.of(source, roster.replica(source), new Assessment(Severity.INFO, 1, note), now), now);
            return;
        }
        alarmed.add(source);
        Explanation why = Explanation.observed(
                Cause.UNREACHABLE,
                new Fact.ScrapeFailed(problem),
                whatIsDown(failure, site),
                problem.portIsClosed() && problem.advice().isEmpty()
                        ? Advice.Step.CHECK_PORT
                        : new Advice.FixScrape(problem));
        boolean missed = failure.serving()
                && (lostSight
                        || !outage.exit().equals(Optional.of(ReplicaState.Exit.DRAINED))
                        || own.filter(state -> hasLivePeer(state, now)).isEmpty());
        // The advice may name the target, so it is left out of what they share.
        Optional<Problem> shared = Optional.of(problem.withAdvice(""))
                .filter(same -> lostSight || failing.size() >= FleetLimits.SHARED_FAILURE_TARGETS);
        Member member = new Member(
                source,
                roster.replica(source),
                shared,
                new Assessment(missed ? Severity.CRITICAL : Severity.WARNING, 1, why),
                now,
                Optional.empty());
        if (lostSight) {
            log.reportOutOfSight(member, now);
        } else {
            log.report(member, now);
        }
    }

    private Optional<Condition> excuse(Failing outage, Optional<ReplicaState> own, long now) {
        long away = now - outage.since();
        if (outage.isNew()) {
            return Optional.of(Condition.STARTING).filter(note -> away < Delays.START_UP_MILLIS);
        }
        if (own.isEmpty() || !hasLivePeer(own.get(), now)) {
            return Optional.empty();
        }
        return switch (outage.exit().orElse(ReplicaState.Exit.ABRUPT)) {
            case DRAINED -> Optional.of(Condition.DRAINED).filter(note -> away < Delays.START_UP_MILLIS);
            case UNSURE ->
                Optional.of(Condition.ABSORBED)
                        .filter(note -> away < Delays.UNSURE_OUTAGE_MILLIS
                                && roster.pool(own.get().replica(), now).noneMatch(ReplicaState::troubled));
            case ABRUPT -> Optional.empty();
        };
    }

    private boolean hasLivePeer(ReplicaState own, long now) {
        return roster.pool(own.replica(), now).findAny().isPresent();
    }

    private static Condition whatIsDown(Failure failure, Site site) {
        if (failure.problem().kind() == Problem.Kind.TUNNEL) {
            return Condition.TUNNEL_DOWN;
        }
        // A refusal or an HTTP status is an answer, so the network is not at fault.
        boolean closed = failure.problem().portIsClosed();
        if (failure.allFailing() && !closed && failure.problem().httpStatus().isEmpty()) {
            return Condition.ALL_TARGETS_DOWN;
        }
        Optional<DiscoveryConfig> discovery = site.target(failure.source()).flatMap(Target::discovery);
        if (discovery.isPresent()) {
            return discovery.get().kind() == DiscoveryConfig.Kind.PROMETHEUS
                    ? Condition.PROMETHEUS_DOWN
                    : Condition.DISCOVERY_DOWN;
        }
        if (!failure.serving()) {
            return Condition.GPU_EXPORTER_DOWN;
        }
        return closed ? Condition.PORT_CLOSED : Condition.REPLICA_DOWN;
    }

    /** The clock has jumped, so no outage has lasted any time yet. */
    public void interrupt() {
        failing.replaceAll((source, outage) -> new Failing(Long.MAX_VALUE, outage.exit(), outage.isNew()));
    }

    public void retain(Predicate<String> watched) {
        Stream.of(failing.keySet(), alarmed, known).forEach(sources -> sources.removeIf(watched.negate()));
    }
}
