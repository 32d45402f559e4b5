package dev.kvetch.model.status;

import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Sources;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import java.util.List;
import java.util.Optional;

/**
 * One model served at one address, as it stands now. A target that has never answered is one too, of engine "unknown".
 *
 * @param model empty when the engine does not name it
 * @param gpus the ids of the GPUs assigned to it
 * @param summarised whether only a summary of it is read from a Prometheus, which is not diagnosed
 * @param suspected a breakdown that its summary shows
 * @param part its place in the deployment; empty until it has given metrics
 * @param ranks its data-parallel ranks, where it has several
 */
public record ReplicaStatus(
        String name,
        String target,
        String engine,
        String engineName,
        String model,
        Health health,
        Readings readings,
        Sources sources,
        List<String> gpus,
        Optional<Problem> problem,
        List<String> warnings,
        boolean summarised,
        Optional<Suspicion> suspected,
        Optional<Replica> part,
        List<ReplicaStatus> ranks) {

    public enum Suspicion {
        STALLED("Looks stalled"),
        FAILING("Requests fail");

        private final String label;

        Suspicion(String label) {
            this.label = label;
        }
    }

    public static final String UNKNOWN_ENGINE = "unknown";
    public static final String UNREAD = "not read";

    /** Its health in a word. With no traffic, nothing is wrong and nothing has been shown to be right. */
    public String state() {
        if (problem.filter(found -> found.kind() == Problem.Kind.NO_METRICS).isPresent()) {
            return "No metrics";
        }
        if (isAsleep() && !health.abnormal()) {
            return "Asleep";
        }
        if (isOnlySummarised()) {
            return suspicion().map(found -> found.label).orElse("Summarised");
        }
        return health == Health.FINE && readings.idle() ? "Idle" : health.word();
    }

    /** Whether it says now that it has been put to sleep. What it said before it fell silent does not count. */
    public boolean isAsleep() {
        return problem.isEmpty() && !isStale() && sources.latest().value(Signal.ASLEEP) > 0;
    }

    /** It is no verdict, and gives way to one. */
    public Optional<Suspicion> suspicion() {
        return suspected.filter(found -> isOnlySummarised());
    }

    /** Its health for ranking, where one that nobody has looked at comes after those with something to show. */
    public Health concern() {
        if (!isOnlySummarised()) {
            return health;
        }
        return suspected.isPresent() ? Health.WARNING : Health.FINE;
    }

    /** Whether its summary leaves the KPI out. The engine may well expose it. */
    public boolean isUnread(Kpi kpi) {
        return summarised
                && readings.get(kpi) instanceof Reading.Missing missing
                && missing.reason() == Reading.Reason.NOT_EXPOSED;
    }

    /** It has figures, and no verdict only because nobody has looked. */
    public boolean isOnlySummarised() {
        return summarised && health == Health.UNKNOWN && problem.isEmpty() && !isStale();
    }

    public Placement placement() {
        return part.map(Replica::placement).orElse(Placement.UNKNOWN);
    }

    /** A name of its engine, with its role unless that is the usual one. */
    public String withRole(String engineWord) {
        String role = placement().role().id();
        return placement().role() == Role.BOTH || engineWord.endsWith(role) ? engineWord : engineWord + " " + role;
    }

    public boolean isIn(Scope scope) {
        return scope.includes(name, model);
    }

    public boolean isStale() {
        return readings.get(Kpi.RUNNING) instanceof Reading.Missing missing && missing.reason() == Reading.Reason.STALE;
    }

    /** A gateway is listed so that it can be probed, and is no part of the fleet. */
    public boolean isProxy() {
        return problem.filter(found -> found.reason() == Problem.Reason.ONLY_A_PROXY)
                .isPresent();
    }

    ReplicaStatus unjudged() {
        return new ReplicaStatus(
                name,
                target,
                engine,
                engineName,
                model,
                Health.UNKNOWN,
                readings,
                sources,
                gpus,
                problem,
                warnings,
                summarised,
                Optional.empty(),
                part,
                ranks.stream().map(ReplicaStatus::unjudged).toList());
    }
}
