package dev.kvetch.diagnosis.episode;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Derived;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.observation.Observation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Judges the data-parallel ranks of one replica against each other. Their sum hides one that hangs or is full. */
final class Ranks {

    /** The replica's own verdict covers every other cause, and sees more. */
    private static final Set<Cause> OF_ONE_RANK =
            EnumSet.of(Cause.STALL, Cause.ROUTING_SKEW, Cause.SLOW_DEVICE, Cause.KV_LEAK);

    private static final Set<Cause> AFTER_A_STALL = EnumSet.of(Cause.LOAD, Cause.UNEXPLAINED);

    private final Map<String, ReplicaState> states = new LinkedHashMap<>();
    private boolean oneIsAtFault;
    private Optional<Assessment> lastStall = Optional.empty();
    private long lastStalled;

    /** The worst rank's assessment, unless all of them have the same trouble. */
    Optional<Assessment> observe(Observation replica, Absence absence, Site site, long pauseMillis) {
        if (states.isEmpty() && replica.ranks().isEmpty()) {
            return Optional.empty();
        }
        states.keySet()
                .retainAll(replica.ranks().stream().map(Observation::replica).toList());
        List<Assessment> faults = new ArrayList<>();
        for (Observation rank : replica.ranks()) {
            ReplicaState own = states.computeIfAbsent(rank.replica(), name -> new ReplicaState(rank.subject()));
            own.observe(
                            rank,
                            Optional.empty(),
                            absence,
                            () -> peers(own, rank.frame().time()),
                            site,
                            pauseMillis)
                    .filter(found -> OF_ONE_RANK.contains(found.cause()) && found.severity() != Severity.INFO)
                    .ifPresent(found -> faults.add(new Assessment(
                            found.severity(),
                            found.excess(),
                            forOneRank(found.explanation()),
                            found.hurting(),
                            Optional.of(rank.replica()),
                            found.cost())));
        }
        Optional<Assessment> worst = faults.stream()
                .max(Comparator.comparing((Assessment found) -> found.cause() == Cause.STALL)
                        .thenComparing(Assessment::hurting)
                        .thenComparing(Assessment.WORSE))
                .filter(found -> found.cause() == Cause.ROUTING_SKEW
                        || faults.stream()
                                        .filter(other -> other.cause() == found.cause())
                                        .count()
                                < states.size());
        oneIsAtFault = worst.isPresent();
        if (worst.filter(found -> found.cause() == Cause.STALL && found.hurting())
                .isPresent()) {
            lastStall = worst;
            lastStalled = replica.frame().time();
        }
        return worst;
    }

    /** The replica still answers, so what is said of a hung engine would mislead. */
    private static Explanation forOneRank(Explanation why) {
        if (why.cause() != Cause.STALL) {
            return why;
        }
        return why.withFact(
                        fact -> fact instanceof Fact.Level level && level.quantity() == Derived.STALL_TIME,
                        Condition.RANK_STALLED)
                .withActions(why.actions().stream()
                        .map(advice ->
                                advice.equals(new Advice.Mitigate(Cause.STALL)) ? Advice.Step.RESTART_RANKS : advice)
                        .toList());
    }

    /** The requests that a hung rank held are counted once it moves again, and the replica takes them for a surge. */
    Assessment afterStall(Assessment ofReplica, long now) {
        return lastStall
                .filter(stall ->
                        now - lastStalled < Delays.AFTER_ROOT_MILLIS && AFTER_A_STALL.contains(ofReplica.cause()))
                .map(stall -> new Assessment(
                        ofReplica.severity(),
                        0,
                        stall.explanation()
                                .withSymptom(ofReplica.explanation().symptom())
                                .withStory(List.of(Condition.BACKLOG_CLEARING)),
                        ofReplica.hurting(),
                        stall.rank(),
                        ofReplica.cost()))
                .orElse(ofReplica);
    }

    boolean oneIsAtFault() {
        return oneIsAtFault;
    }

    void interrupt() {
        states.values().forEach(ReplicaState::interrupt);
    }

    private Peers peers(ReplicaState own, long now) {
        List<Peers.Peer> others = states.values().stream()
                .filter(other -> !other.equals(own) && other.isLive(now))
                .limit(FleetLimits.COMPARED_REPLICAS)
                .map(ReplicaState::asPeer)
                .toList();
        return new Peers(others, List.of(), List.of(), false);
    }
}
