package dev.kvetch.model.status;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.incident.AlertState;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Response;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Everything that the pipeline knows at one moment.
 *
 * @param incidents open and recently closed ones, oldest first
 * @param pools with their capacity; none in the past
 * @param focus present once a console has said what it looks at
 * @param warnings about Kvetch itself, such as a full disk
 */
public record Snapshot(
        long time,
        long scrapes,
        long failedScrapes,
        List<TargetStatus> targets,
        List<ReplicaStatus> replicas,
        List<GpuStatus> gpus,
        List<Incident> incidents,
        AlertState alerts,
        List<Event> events,
        Slo slo,
        List<Pool> pools,
        Optional<Focus> focus,
        List<String> warnings) {
    public Snapshot with(List<Incident> allIncidents, List<Event> allEvents, Focus newFocus) {
        return with(allIncidents, alerts, allEvents, slo, pools, Optional.of(newFocus));
    }

    public Snapshot withSlo(Slo other) {
        return with(incidents, alerts, events, other, pools, focus);
    }

    public Snapshot withPools(List<Pool> others) {
        return with(incidents, alerts, events, slo, others, focus);
    }

    public Snapshot withWarnings(List<String> newWarnings) {
        return new Snapshot(
                time,
                scrapes,
                failedScrapes,
                targets,
                replicas,
                gpus,
                incidents,
                alerts,
                events,
                slo,
                pools,
                focus,
                newWarnings);
    }

    /** With the acknowledgements, notes and silences of a later one, which a paused picture must not hide. */
    public Snapshot handledAsIn(Snapshot later) {
        Map<String, List<Response>> responses = new HashMap<>();
        later.incidents.forEach(
                incident -> responses.put(incident.key(), incident.details().responses()));
        return with(
                incidents.stream()
                        .map(incident -> incident.withResponses(responses.getOrDefault(
                                incident.key(), incident.details().responses())))
                        .toList(),
                later.alerts);
    }

    /** Without the incidents that only an earlier run of Kvetch saw. */
    public Snapshot withoutUnconfirmed() {
        return with(
                incidents.stream().filter(incident -> !incident.isUnconfirmed()).toList(), alerts);
    }

    private Snapshot with(List<Incident> others, AlertState state) {
        return with(others, state, events, slo, pools, focus);
    }

    private Snapshot with(
            List<Incident> newIncidents,
            AlertState newAlerts,
            List<Event> newEvents,
            Slo newSlo,
            List<Pool> newPools,
            Optional<Focus> newFocus) {
        return new Snapshot(
                time,
                scrapes,
                failedScrapes,
                targets,
                replicas,
                gpus,
                newIncidents,
                newAlerts,
                newEvents,
                newSlo,
                newPools,
                newFocus,
                warnings);
    }

    /** The limits that hold for all the replicas that the console looks at. */
    public Slo sloInView() {
        return slo.byModel().isEmpty()
                ? slo
                : slo.of(focus.map(Focus::members).orElse(replicas).stream()
                        .filter(replica -> replica.part().isPresent()
                                && replica.placement().role() != Role.ROUTER)
                        .map(ReplicaStatus::model)
                        .toList());
    }

    /** Worst first; of equals, the oldest. */
    public List<Incident> openIncidents() {
        return incidents.stream()
                .filter(Incident::open)
                .sorted(Incident.MOST_URGENT)
                .toList();
    }

    /** The worst incident that hurts a replica of the pool now. What was learnt of the pool knows nothing of it. */
    public Optional<Incident> troubleOf(Pool pool) {
        return openIncidents().stream()
                .filter(open -> Standing.of(open).isTrouble()
                        && !Collections.disjoint(pool.members().keySet(), open.affected()))
                .findFirst();
    }

    /** The fleet, each model that has a name, and each replica. */
    public List<Scope> scopes() {
        return Stream.of(
                        Stream.of(Scope.FLEET),
                        replicas.stream()
                                .map(ReplicaStatus::model)
                                .filter(model -> !model.isEmpty())
                                .distinct()
                                .sorted()
                                .map(Scope::model),
                        replicas.stream()
                                .map(ReplicaStatus::name)
                                .sorted(Text.NAME_ORDER)
                                .map(Scope::replica))
                .flatMap(Function.identity())
                .toList();
    }

    public Optional<ReplicaStatus> replica(String name) {
        return replicas.stream().filter(replica -> replica.name().equals(name)).findFirst();
    }

    /** A model or a replica as it stands now, with no trend. The whole fleet has figures only when it is the focus. */
    public Focus focusOn(Scope scope) {
        Focus own = focus.orElseThrow();
        if (own.scope().equals(scope)) {
            return own;
        }
        List<ReplicaStatus> members =
                replicas.stream().filter(replica -> replica.isIn(scope)).toList();
        Optional<Readings> now = scope.kind() == Scope.Kind.REPLICA
                ? members.stream().findFirst().map(ReplicaStatus::readings)
                : Optional.ofNullable(own.models().get(scope.name()));
        return new Focus(
                scope,
                own.span(),
                now.orElseGet(() -> Readings.missing(time, new Reading.Missing(Reading.Reason.STALE, ""))),
                List.of(),
                members,
                members.stream()
                        .mapToDouble(member -> member.sources().latest().value(Signal.GPU_AGE))
                        .filter(Double::isFinite)
                        .max());
    }

    public Snapshot withFocus(Focus other) {
        return with(incidents, events, other);
    }

    /** The replica or rank on which the incident's evidence was measured. History keeps no figures of ranks. */
    public Optional<ReplicaStatus> rootOf(Incident incident) {
        Root root = incident.details().root();
        Optional<ReplicaStatus> replica = replica(incident.sources().get(0));
        return root.kind() == Root.Kind.RANK
                ? replica.stream()
                        .flatMap(whole -> whole.ranks().stream())
                        .filter(rank -> rank.name().equals(root.name()))
                        .findFirst()
                : replica;
    }

    /** The figures alone, with no incident, no judgement of health and no note that might tell. */
    public Snapshot withoutVerdicts() {
        UnaryOperator<List<ReplicaStatus>> unjudged =
                all -> all.stream().map(ReplicaStatus::unjudged).toList();
        return new Snapshot(
                time,
                scrapes,
                failedScrapes,
                targets,
                unjudged.apply(replicas),
                gpus,
                List.of(),
                AlertState.NONE,
                events.stream().filter(event -> event.kind() != Event.Kind.NOTE).toList(),
                slo,
                List.of(),
                focus.map(seen -> new Focus(
                        seen.scope(),
                        seen.span(),
                        seen.now(),
                        seen.trend(),
                        unjudged.apply(seen.members()),
                        seen.gpuAge(),
                        seen.overlay(),
                        List.of(),
                        seen.models(),
                        seen.loading())),
                warnings);
    }
}
