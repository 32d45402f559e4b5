package dev.kvetch.diagnosis;

import dev.kvetch.config.site.Site;
import dev.kvetch.diagnosis.correlate.CarriedIncidents;
import dev.kvetch.diagnosis.correlate.GatewayFaults;
import dev.kvetch.diagnosis.correlate.IncidentLog;
import dev.kvetch.diagnosis.correlate.Member;
import dev.kvetch.diagnosis.correlate.Outages;
import dev.kvetch.diagnosis.correlate.OwnLoad;
import dev.kvetch.diagnosis.correlate.Rollouts;
import dev.kvetch.diagnosis.correlate.Roster;
import dev.kvetch.diagnosis.correlate.SlowCards;
import dev.kvetch.diagnosis.episode.Absence;
import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.episode.ReplicaState;
import dev.kvetch.diagnosis.forecast.Forecaster;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.result.ProbeFinding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Takes each scrape's outcome in time order, and keeps the incidents. It never looks ahead. Not thread-safe. */
public final class Diagnoser {
    private final Roster roster = new Roster();
    private final IncidentLog log = new IncidentLog(roster);
    private final Outages outages = new Outages(roster, log);
    private final GatewayFaults gateways = new GatewayFaults();
    private final Map<String, SavedBaseline> savedBaselines = new HashMap<>();
    private final Rollouts rollouts = new Rollouts();
    private final OwnLoad ownLoad = new OwnLoad();
    private final SlowCards cards = new SlowCards();
    private final CarriedIncidents carried = new CarriedIncidents();
    private final Forecaster forecaster;
    private Site site;

    public Diagnoser(Site site) {
        this.site = site;
        this.forecaster = new Forecaster(site.slo());
    }

    /** Forgets the sources that are no longer watched, and closes their incidents. */
    public void configure(Site newSite, Predicate<String> watched, long now) {
        site = newSite;
        roster.retain(watched, now);
        outages.retain(watched);
        gateways.retain(watched);
        forecaster.configure(newSite.slo(), watched);
        log.retain(watched, now);
    }

    /** Goes on with the incidents that were open when Kvetch last stopped. Call it before any scrape. */
    public void carry(List<Incident> open, long lastSeen, long now) {
        carried.carry(open, lastSeen, now, log::nextNumber);
    }

    public void observe(Observation observation) {
        String name = observation.replica();
        long now = observation.frame().time();
        carried.heard(name, now);
        log.answered(observation.subject(), now);
        Absence absence = outages.answered(name, observation.frame().restarted(), now);
        if (observation.subject().summaryOnly()) {
            roster.summarised(observation.subject());
            forecaster.summarised(observation);
            leaveToProbes(name, now);
        } else if (absence == Absence.NONE && ownLoad.explains(name, observation.frame())) {
            roster.state(name).ifPresent(ReplicaState::interrupt);
        } else {
            ReplicaState own = roster.answered(observation.subject());
            Optional<SavedBaseline> saved = Optional.ofNullable(savedBaselines.remove(name))
                    .filter(past -> past.model().equals(observation.model()));
            long pause = roster.states().size() > FleetLimits.LARGE_FLEET_REPLICAS
                    ? FleetLimits.LARGE_FLEET_PAUSE_MILLIS
                    : 0;
            saved.ifPresent(past -> forecaster.recall(observation, past));
            Optional<Assessment> judged = own.observe(
                    observation,
                    saved,
                    absence,
                    () -> roster.peers(own.replica(), now),
                    site.forModel(observation.model()),
                    pause);
            // Slow canaries with no cause are what a slow gateway looks like, so its own incident comes first.
            forecaster
                    .observe(observation, judged)
                    .map(found -> cards.named(found, observation.subject(), now))
                    .filter(found -> found.cause() != Cause.UNEXPLAINED
                            || gateways.assessment(name).isEmpty())
                    .ifPresentOrElse(
                            found -> log.report(Member.of(name, Optional.of(own.replica()), found, now), now),
                            () -> leaveToProbes(name, now));
        }
        expire(now);
    }

    public void observeGpu(Observation gpu) {
        cards.observe(gpu);
    }

    private void expire(long now) {
        gateways.lapse(now).forEach(source -> settle(source, now));
        rollouts.ended(now).forEach(finder -> log.clearRollout(finder, now));
        log.expire(now);
    }

    /** It takes effect with the replica's next frame. */
    public void recall(SavedBaseline saved) {
        savedBaselines.put(saved.replica(), saved);
    }

    /** The clock has jumped, so nothing that came before may count towards how long something has lasted. */
    public void interrupt() {
        outages.interrupt();
        roster.states().forEach(ReplicaState::interrupt);
    }

    /** An incident lists the changes that concern it. */
    public void happened(Event event) {
        log.note(event);
    }

    public void rosterChanged(String finder, int joined, int left, long now) {
        rollouts.changed(finder, joined, left, now).ifPresent(note -> log.reportRollout(finder, note, now));
    }

    /** It may be meant, as when a service is scaled to nothing, so it is no more than a warning. */
    public void allLeft(String finder, long now) {
        Explanation why = Explanation.observed(
                Cause.UNREACHABLE,
                Condition.ALL_REPLICAS_LEFT,
                Condition.ALL_REPLICAS_LEFT,
                Advice.Step.CHECK_DISCOVERY);
        log.report(Member.of(finder, Optional.empty(), new Assessment(Severity.WARNING, 1, why), now), now);
    }

    public void keepAllIncidents() {
        log.keepAll();
    }

    /**
     * Trouble that was there before the probes is not theirs, and is judged as ever.
     *
     * @param atOnce 0 when they have ended
     */
    public void probing(String replica, int atOnce, long now) {
        if (atOnce == 0) {
            ownLoad.ended(replica, now);
        } else if (log.severity(replica).isEmpty()
                && roster.state(replica).filter(ReplicaState::troubled).isEmpty()) {
            ownLoad.began(replica, atOnce, now);
        }
    }

    public void probed(ProbeFinding finding) {
        boolean enginesTroubled = roster.states().stream()
                .anyMatch(one -> !one.replica().name().equals(finding.subject()) && one.troubled());
        log.attach(finding);
        if (gateways.accept(finding, enginesTroubled)) {
            settle(finding.subject(), finding.time());
            log.attach(finding);
        }
    }

    /** A replica's own verdict comes first, and is given again at its next scrape. */
    private void settle(String source, long now) {
        if (!outages.isFailing(source)
                && roster.state(source).filter(ReplicaState::troubled).isEmpty()) {
            leaveToProbes(source, now);
        }
    }

    private void leaveToProbes(String source, long now) {
        gateways.assessment(source)
                .ifPresentOrElse(
                        assessment -> log.report(Member.of(source, Optional.empty(), assessment, now), now),
                        () -> log.clear(source, now));
    }

    /** For a target that answers and is no replica, such as a GPU exporter, or a server without metrics. */
    public void answered(String source, long now) {
        carried.heard(source, now);
        outages.answered(source, false, now);
        roster.forget(source);
        forecaster.forget(source);
        leaveToProbes(source, now);
        expire(now);
    }

    /**
     * @param serving false for a GPU exporter, whose loss hurts no user
     * @param allFailing whether every target fails, which points at the network and not at each of them
     */
    public void failed(String source, Problem problem, boolean serving, boolean allFailing, double took, long now) {
        carried.failed(now);
        outages.failed(new Outages.Failure(source, problem, serving, allFailing, took), site, now);
        log.expire(now);
    }

    /** Takes the present as the new normal: the replica's past is forgotten, and learnt afresh. The SLO still holds. */
    public void relearn(String replica, long now) {
        roster.forget(replica);
        forecaster.forget(replica);
        if (gateways.assessment(replica).isEmpty()) {
            log.end(replica, now);
        }
        leaveToProbes(replica, now);
    }

    public Health health(String replica) {
        boolean judged =
                roster.state(replica).filter(ReplicaState::canJudge).isPresent() && !carried.isCheckingOn(replica);
        return log.severity(replica).map(Health::of).orElse(judged ? Health.FINE : Health.UNKNOWN);
    }

    public List<Pool> pools(long now) {
        return forecaster.pools(now);
    }

    public List<Incident> incidents() {
        return carried.present(log.all(false), site.interval());
    }

    /** For looking back: an incident that is still open is told as it was at its worst too. */
    public List<Incident> review() {
        return carried.atWorst(log.all(true));
    }
}
