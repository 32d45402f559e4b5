package dev.kvetch.diagnosis;

import dev.kvetch.config.site.DiscoveryConfig;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Explanation;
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
    /** The span over which replicas are compared with each other. */
    static final int PEER_SECONDS = 20;

    /** A sample tells as much as all would, and keeps the cost of a fleet-wide incident in proportion to the fleet. */
    private static final int MOST_PEERS = 12;

    /** In a fleet larger than this, each replica is judged less often than it is scraped, though still on every frame. */
    private static final int LARGE_FLEET = 50;

    private static final long LARGE_FLEET_PAUSE_MILLIS = 2_400;

    /** One lost scrape is no outage. */
    private static final long DOWN_MILLIS = 1_900;
    /** So many that fail together in one way have one cause, such as a rack or a missing right. */
    private static final int CROWD = 4;

    private final Map<String, ReplicaCase> cases = new HashMap<>();
    private final Map<String, Long> failingSince = new HashMap<>();
    private final Map<String, String> summarisedModels = new HashMap<>();
    private final IncidentLog log = new IncidentLog();
    private final GatewayCases gateways = new GatewayCases();
    private final Map<String, SavedBaseline> recalled = new HashMap<>();
    private final Rollouts rollouts = new Rollouts();
    private Site site;

    public Diagnoser(Site site) {
        this.site = site;
    }

    /** Forgets the sources that are no longer watched, and closes their incidents. */
    public void configure(Site newSite, Predicate<String> watched, long now) {
        site = newSite;
        cases.keySet().removeIf(watched.negate());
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
        // Another model has another normal.
        ReplicaCase own = cases.compute(
                name,
                (key, known) -> known != null && known.model.equals(observation.model())
                        ? known
                        : new ReplicaCase(observation.model()));
        Supplier<Peers> peers = () -> new Peers(
                cases.values().stream()
                        .filter(other -> !other.equals(own) && !own.model.isEmpty() && other.model.equals(own.model))
                        .flatMap(other -> other.asPeer(now).stream())
                        .limit(MOST_PEERS)
                        .toList(),
                !own.model.isEmpty() && summarisedModels.containsValue(own.model));
        Optional<Opinion> opinion = own.observe(
                observation,
                Optional.ofNullable(recalled.remove(name))
                        .filter(memory -> memory.model().equals(own.model)),
                failingSince.remove(name) != null,
                peers,
                site,
                cases.size() > LARGE_FLEET ? LARGE_FLEET_PAUSE_MILLIS : 0);
        // Slow canaries that no chain explains are what a slow gateway looks like from here.
        opinion.filter(found -> found.explanation().cause() != Cause.UNEXPLAINED
                        || gateways.opinion(name).isEmpty())
                .ifPresentOrElse(
                        found -> log.report(name, observation.model(), found, now), () -> leaveToProbes(name, now));
        gateways.lapse(now).forEach(source -> settle(source, now));
        rollouts.ended(now).forEach(finder -> log.clear(IncidentLog.rolloutSource(finder), now));
    }

    /** It takes effect with the replica's next frame. */
    public void recall(SavedBaseline memory) {
        recalled.put(memory.replica(), memory);
    }

    /** The clock has jumped, so nothing that came before may count towards how long something has lasted. */
    public void interrupt() {
        failingSince.replaceAll((source, since) -> Long.MAX_VALUE);
        cases.values().forEach(ReplicaCase::interrupt);
    }

    public void rosterChanged(String finder, int joined, int left, long now) {
        rollouts.changed(finder, joined, left, now).ifPresent(note -> log.reportRollout(finder, note, now));
    }

    /** It may be meant, as when a service is scaled to nothing, so it is no more than a warning. */
    public void allLeft(String finder, long now) {
        log.report(
                finder,
                "",
                new Opinion(
                        Severity.WARNING,
                        1,
                        unreachable(
                                "all that it found have left",
                                "Nothing is left to watch, and perhaps nothing to serve users.",
                                "Check that this was meant, and the selector or file that names them.")),
                now);
    }

    private static Explanation unreachable(String what, String story, String advice) {
        return new Explanation(
                Cause.UNREACHABLE,
                Explanation.Confidence.HIGH,
                what,
                story,
                List.of(),
                List.of(),
                List.of(),
                List.of(advice),
                Optional.empty(),
                Optional.empty());
    }

    public void keepAllIncidents() {
        log.keepAll();
    }

    public void probed(ProbeFinding finding) {
        boolean enginesTroubled = cases.entrySet().stream()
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
        ReplicaCase own = cases.get(source);
        if (!failingSince.containsKey(source) && (own == null || !own.troubled())) {
            leaveToProbes(source, now);
        }
    }

    private void leaveToProbes(String source, long now) {
        gateways.opinion(source)
                .ifPresentOrElse(opinion -> log.report(source, "", opinion, now), () -> log.clear(source, now));
    }

    /** For a target that answers and is no replica, such as a GPU exporter, or a server without metrics. */
    public void answered(String source, long now) {
        failingSince.remove(source);
        cases.remove(source);
        leaveToProbes(source, now);
        gateways.lapse(now).forEach(lapsed -> settle(lapsed, now));
    }

    /**
     * @param serving false for a GPU exporter, whose loss hurts no user
     * @param allFailing whether every target fails, which points at the way to them and not at each
     */
    public void failed(String source, Problem problem, boolean serving, boolean allFailing, double took, long now) {
        // One time-out of a replica that has answered before can mean busy. From one that never has, it is enough.
        long since =
                failingSince.merge(source, cases.containsKey(source) ? now : now - (long) (took * 1000), Math::min);
        if (now - since < DOWN_MILLIS) {
            return;
        }
        boolean tunnel = problem.kind() == Problem.Kind.TUNNEL;
        String story = tunnel
                ? "The way there is cut. The replicas may be well, and nothing is known about them meanwhile."
                : allFailing
                        ? "Every target fails at once, so look first at your network, VPN or tunnel."
                        : meanwhile(source, serving);
        Explanation explanation = unreachable(
                problem.what(),
                story,
                problem.advice().isEmpty() ? "Check that the server is running, and the way to it." : problem.advice());
        log.report(
                source,
                tunnel || allFailing || problem.kind() == Problem.Kind.DENIED || failingSince.size() >= CROWD
                        ? problem.what()
                        : "",
                new Opinion(serving ? Severity.CRITICAL : Severity.WARNING, 1, explanation),
                now);
    }

    private String meanwhile(String source, boolean serving) {
        return site.target(source)
                .flatMap(Target::finder)
                .map(finder -> finder.kind() == DiscoveryConfig.Kind.PROMETHEUS
                        ? "The replicas that it holds may be well, and nothing is known about them meanwhile."
                        : "Whatever it found before is still watched, but no replica is seen to join or leave.")
                .orElse("Scrapes keep failing, so nothing is known about "
                        + (serving ? "the users there." : "those GPUs."));
    }

    /** Takes the present as the new normal: the replica's past is forgotten, and learnt afresh. The SLO still holds. */
    public void relearn(String replica, long now) {
        cases.remove(replica);
        leaveToProbes(replica, now);
    }

    public Health health(String replica) {
        ReplicaCase known = cases.get(replica);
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
