package dev.kvetch.diagnosis;

import dev.kvetch.model.Cause;
import dev.kvetch.model.Explanation;
import dev.kvetch.model.Health;
import dev.kvetch.model.Incident;
import dev.kvetch.model.Observation;
import dev.kvetch.model.Problem;
import dev.kvetch.model.Severity;
import dev.kvetch.profile.Site;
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

    /** One lost scrape is no outage. */
    private static final long DOWN_MILLIS = 1_900;

    private final Map<String, ReplicaCase> cases = new HashMap<>();
    private final Map<String, Long> failingSince = new HashMap<>();
    private final IncidentLog log = new IncidentLog();
    private Site site;

    public Diagnoser(Site site) {
        this.site = site;
    }

    /** Forgets the sources that are no longer watched, and closes their incidents. */
    public void configure(Site newSite, Predicate<String> watched, long now) {
        site = newSite;
        cases.keySet().removeIf(watched.negate());
        failingSince.keySet().removeIf(watched.negate());
        log.retain(watched, now);
    }

    public void observe(Observation observation) {
        String name = observation.replica();
        long now = observation.frame().time();
        // Another model has another normal.
        ReplicaCase own = cases.compute(
                name,
                (key, known) -> known != null && known.model.equals(observation.model())
                        ? known
                        : new ReplicaCase(observation.model()));
        Supplier<List<Peer>> peers = () -> cases.values().stream()
                .filter(other -> !other.equals(own) && !own.model.isEmpty() && other.model.equals(own.model))
                .flatMap(other -> other.asPeer(now).stream())
                .toList();
        own.observe(observation, failingSince.remove(name) != null, peers, site)
                .ifPresentOrElse(
                        opinion -> log.report(name, observation.model(), opinion, now), () -> log.clear(name, now));
    }

    /** For a target that answers and is no replica, such as a GPU exporter, or a server without metrics. */
    public void answered(String source, long now) {
        failingSince.remove(source);
        cases.remove(source);
        log.clear(source, now);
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
        String story = allFailing
                ? "Every target fails at once, so look first at your network, VPN or tunnel."
                : "Its scrapes keep failing, so nothing is known about its " + (serving ? "users." : "GPUs.");
        Explanation explanation = new Explanation(
                Cause.UNREACHABLE,
                Explanation.Confidence.HIGH,
                problem.what(),
                story,
                List.of(),
                List.of(),
                List.of(),
                List.of(
                        problem.advice().isEmpty()
                                ? "Check that the server is running, and the way to it."
                                : problem.advice()),
                Optional.empty(),
                Optional.empty());
        log.report(
                source,
                allFailing ? problem.what() : "",
                new Opinion(serving ? Severity.CRITICAL : Severity.WARNING, 1, explanation),
                now);
    }

    /** Takes the present as the new normal: the replica's past is forgotten, and learnt afresh. The SLO still holds. */
    public void relearn(String replica, long now) {
        cases.remove(replica);
        log.clear(replica, now);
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
