package dev.kvetch.diagnosis;

import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.correlate.GatewayFaults;
import dev.kvetch.diagnosis.correlate.Group;
import dev.kvetch.diagnosis.correlate.IncidentLog;
import dev.kvetch.diagnosis.correlate.Rollouts;
import dev.kvetch.diagnosis.episode.Assessment;
import dev.kvetch.diagnosis.episode.ReplicaState;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.threshold.Delays;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Advice;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.cause.Explanation;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.observation.Observation;
import dev.kvetch.model.observation.SavedBaseline;
import dev.kvetch.model.result.ProbeFinding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Takes each scrape's outcome in time order, and keeps the incidents. It never looks ahead. Not thread-safe. */
public final class Diagnoser {

    private final Map<String, ReplicaState> replicas = new HashMap<>();
    private final Map<String, Long> failingSince = new HashMap<>();
    private final Map<String, String> summarisedModels = new HashMap<>();
    private final IncidentLog log = new IncidentLog();
    private final GatewayFaults gateways = new GatewayFaults();
    private final Map<String, SavedBaseline> savedBaselines = new HashMap<>();
    private final Rollouts rollouts = new Rollouts();
    private Site site;

    public Diagnoser(Site site) {
        this.site = site;
    }

    /** Forgets the sources that are no longer watched, and closes their incidents. */
    public void configure(Site newSite, Predicate<String> watched, long now) {
        site = newSite;
        replicas.keySet().removeIf(watched.negate());
        failingSince.keySet().removeIf(watched.negate());
        summarisedModels.keySet().removeIf(watched.negate());
        gateways.retain(watched);
        log.retain(watched, now);
    }

    public void observe(Observation observation) {
        String name = observation.replica();
        long now = observation.frame().time();
        if (observation.subject().summaryOnly()) {
            summarisedModels.put(name, observation.model());
            answered(name, now);
            return;
        }
        summarisedModels.remove(name);
        // A baseline holds only for the model that it was learnt on.
        ReplicaState own = replicas.compute(
                name,
                (key, known) -> known != null && known.model.equals(observation.model())
                        ? known
                        : new ReplicaState(name, observation.model()));
        Supplier<Peers> peers = () -> new Peers(
                replicas.values().stream()
                        .filter(other -> !other.equals(own) && !own.model.isEmpty() && other.model.equals(own.model))
                        .flatMap(other -> other.asPeer(now).stream())
                        .limit(FleetLimits.COMPARED_REPLICAS)
                        .toList(),
                !own.model.isEmpty() && summarisedModels.containsValue(own.model));
        Optional<Assessment> assessment = own.observe(
                observation,
                Optional.ofNullable(savedBaselines.remove(name))
                        .filter(saved -> saved.model().equals(own.model)),
                failingSince.remove(name) != null,
                peers,
                site,
                replicas.size() > FleetLimits.LARGE_FLEET_REPLICAS ? FleetLimits.LARGE_FLEET_PAUSE_MILLIS : 0);
        // Slow canaries with no cause are what a slow gateway looks like, so its own incident comes first.
        assessment
                .filter(found -> found.explanation().cause() != Cause.UNEXPLAINED
                        || gateways.assessment(name).isEmpty())
                .ifPresentOrElse(
                        found -> log.report(name, Group.ofModel(observation.model()), found, now),
                        () -> leaveToProbes(name, now));
        gateways.lapse(now).forEach(source -> settle(source, now));
        rollouts.ended(now).forEach(finder -> log.clearRollout(finder, now));
    }

    /** It takes effect with the replica's next frame. */
    public void recall(SavedBaseline saved) {
        savedBaselines.put(saved.replica(), saved);
    }

    /** The clock has jumped, so nothing that came before may count towards how long something has lasted. */
    public void interrupt() {
        failingSince.replaceAll((source, since) -> Long.MAX_VALUE);
        replicas.values().forEach(ReplicaState::interrupt);
    }

    public void rosterChanged(String finder, int joined, int left, long now) {
        rollouts.changed(finder, joined, left, now).ifPresent(note -> log.reportRollout(finder, note, now));
    }

    /** It may be meant, as when a service is scaled to nothing, so it is no more than a warning. */
    public void allLeft(String finder, long now) {
        log.report(
                finder,
                new Group.Alone(),
                new Assessment(
                        Severity.WARNING,
                        1,
                        Explanation.observed(
                                Cause.UNREACHABLE,
                                Condition.ALL_REPLICAS_LEFT,
                                Condition.ALL_REPLICAS_LEFT,
                                Advice.Step.CHECK_DISCOVERY)),
                now);
    }

    public void keepAllIncidents() {
        log.keepAll();
    }

    public void probed(ProbeFinding finding) {
        boolean enginesTroubled = replicas.entrySet().stream()
                .anyMatch(one -> !one.getKey().equals(finding.subject())
                        && one.getValue().troubled());
        log.attach(finding);
        if (gateways.accept(finding, enginesTroubled)) {
            settle(finding.subject(), finding.time());
            log.attach(finding);
        }
    }

    /** A replica's own verdict comes first, and is given again at its next scrape. */
    private void settle(String source, long now) {
        ReplicaState own = replicas.get(source);
        if (!failingSince.containsKey(source) && (own == null || !own.troubled())) {
            leaveToProbes(source, now);
        }
    }

    private void leaveToProbes(String source, long now) {
        gateways.assessment(source)
                .ifPresentOrElse(
                        assessment -> log.report(source, new Group.Alone(), assessment, now),
                        () -> log.clear(source, now));
    }

    /** For a target that answers and is no replica, such as a GPU exporter, or a server without metrics. */
    public void answered(String source, long now) {
        failingSince.remove(source);
        replicas.remove(source);
        leaveToProbes(source, now);
        gateways.lapse(now).forEach(lapsed -> settle(lapsed, now));
    }

    /**
     * @param serving false for a GPU exporter, whose loss hurts no user
     * @param allFailing whether every target fails, which points at the network and not at each of them
     */
    public void failed(String source, Problem problem, boolean serving, boolean allFailing, double took, long now) {
        // One time-out of a replica that has answered before can mean busy. From one that never has, it is enough.
        long since =
                failingSince.merge(source, replicas.containsKey(source) ? now : now - (long) (took * 1000), Math::min);
        if (now - since < Delays.UNREACHABLE_MILLIS) {
            return;
        }
        boolean shared = allFailing
                || problem.kind() == Problem.Kind.TUNNEL
                || problem.kind() == Problem.Kind.DENIED
                || failingSince.size() >= FleetLimits.SHARED_FAILURE_TARGETS;
        Group group = shared ? Group.ofFailure(problem) : new Group.Alone();
        Explanation explanation = Explanation.observed(
                Cause.UNREACHABLE,
                new Fact.ScrapeFailed(problem),
                whatIsDown(source, problem, serving, allFailing),
                new Advice.FixScrape(problem));
        log.report(source, group, new Assessment(serving ? Severity.CRITICAL : Severity.WARNING, 1, explanation), now);
    }

    private Condition whatIsDown(String source, Problem problem, boolean serving, boolean allFailing) {
        if (problem.kind() == Problem.Kind.TUNNEL) {
            return Condition.TUNNEL_DOWN;
        }
        if (allFailing) {
            return Condition.ALL_TARGETS_DOWN;
        }
        Optional<DiscoveryConfig> discovery = site.target(source).flatMap(Target::discovery);
        if (discovery.isPresent()) {
            return discovery.get().kind() == DiscoveryConfig.Kind.PROMETHEUS
                    ? Condition.PROMETHEUS_DOWN
                    : Condition.DISCOVERY_DOWN;
        }
        return serving ? Condition.REPLICA_DOWN : Condition.GPU_EXPORTER_DOWN;
    }

    /** Takes the present as the new normal: the replica's past is forgotten, and learnt afresh. The SLO still holds. */
    public void relearn(String replica, long now) {
        replicas.remove(replica);
        leaveToProbes(replica, now);
    }

    public Health health(String replica) {
        ReplicaState known = replicas.get(replica);
        return log.severity(replica)
                .map(Health::of)
                .orElse(known != null && known.canJudge() ? Health.FINE : Health.UNKNOWN);
    }

    public List<Incident> incidents() {
        return log.all(false);
    }

    /** For looking back: an incident that is still open is told as it was at its worst too. */
    public List<Incident> review() {
        return log.all(true);
    }
}
