package dev.kvetch.ui.map;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * How a replica stands, with its part in an incident.
 *
 * @param note says whether it is an incident's root or an effect
 */
public record ReplicaStanding(String word, String note, Health health, Part part) {
    public static final String HIDDEN = "Hidden";

    public enum Part {
        ROOT,
        EFFECT,
        NONE
    }

    /**
     * By name, for each replica and each rank. Of a replica's incidents, the most urgent speaks for it.
     *
     * @param blind whether a drill hides the states
     */
    public static Map<String, ReplicaStanding> of(Snapshot snapshot, boolean blind) {
        Map<String, ReplicaStatus> replicas = new HashMap<>();
        snapshot.replicas().forEach(replica -> {
            replicas.put(replica.name(), replica);
            replica.ranks().forEach(rank -> replicas.put(rank.name(), rank));
        });
        Map<String, ReplicaStanding> states = new HashMap<>();
        for (Incident incident : snapshot.openIncidents()) {
            BiConsumer<String, ReplicaStanding> give = (name, state) -> Optional.ofNullable(replicas.get(name))
                    .ifPresent(replica -> states.putIfAbsent(name, state.judged(incident, replica)));
            ReplicaStanding root = ofRoot(incident);
            incident.sources().forEach(source -> give.accept(source, root));
            if (incident.details().root().kind() == Root.Kind.RANK
                    && Standing.of(incident).isTrouble()) {
                states.putIfAbsent(incident.details().root().name(), root);
            }
            incident.details().effects().forEach(effect -> give.accept(effect.source(), ofEffect(incident, effect)));
        }
        replicas.forEach((name, replica) -> states.computeIfAbsent(
                name, unused -> blind ? new ReplicaStanding(HIDDEN, "", Health.UNKNOWN, Part.NONE) : alone(replica)));
        return states;
    }

    private static ReplicaStanding alone(ReplicaStatus replica) {
        // With no requests, nothing has shown that it can serve one.
        boolean idle = replica.health() == Health.FINE && replica.readings().idle();
        Health health = idle ? Health.UNKNOWN : replica.health();
        return new ReplicaStanding(
                replica.state(), "", replica.suspicion().isPresent() ? Health.WARNING : health, Part.NONE);
    }

    private static ReplicaStanding ofRoot(Incident incident) {
        Standing standing = Standing.of(incident);
        String cause = incident.cause() == Cause.UNREACHABLE && standing == Standing.NOTED
                ? "No answer"
                : incident.cause().label();
        return switch (standing) {
            case NOTED -> new ReplicaStanding(cause, "only noted", standing.health(), Part.NONE);
            case RECOVERING -> new ReplicaStanding(standing.word(), "was: " + cause, standing.health(), Part.NONE);
            default -> new ReplicaStanding(cause, rootNote(incident.details()), standing.health(), Part.ROOT);
        };
    }

    private static ReplicaStanding ofEffect(Incident incident, Details.Effect effect) {
        Standing standing = Standing.of(incident);
        String of = incident.sources().size() == 1
                ? incident.source()
                : incident.sources().size() + " others";
        return new ReplicaStanding(
                standing.isTrouble() ? effect.cause().label() : standing.word(),
                "effect of " + of,
                standing.health(),
                Part.EFFECT);
    }

    /** A replica may be hurt less than its incident's worst. */
    private ReplicaStanding judged(Incident incident, ReplicaStatus replica) {
        return Standing.of(incident) == Standing.RECOVERING
                ? this
                : new ReplicaStanding(word, note, replica.health(), part);
    }

    private static String rootNote(Details details) {
        return switch (details.root().kind()) {
            case RANK -> "root: " + details.root().name();
            case HOST -> "root: host " + details.root().name();
            default ->
                details.effects().isEmpty()
                        ? ""
                        : "root, with " + Text.count(details.effects().size(), "effect");
        };
    }
}
