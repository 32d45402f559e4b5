package dev.kvetch.cli;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.config.workload.SeenWorkload;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.query.SiteHistory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the workload that some engines have had: in this machine's history, or else in their own totals. */
record SeenTraffic(Site site, Jobs jobs, Shell shell) {
    Workload on(List<Target> targets, Duration length) {
        String names = targets.stream().map(Target::name).collect(joining(", "));
        return inHistory(targets, names, length)
                .or(() -> SeenWorkload.sinceStart(
                        targets.stream().flatMap(this::engines).toList()))
                .orElseThrow(() -> new CommandFailure(
                        String.valueOf(SeenWorkload.notSeen(names).getMessage())));
    }

    private Optional<Workload> inHistory(List<Target> targets, String names, Duration length) {
        try (SiteHistory history = SiteHistory.readOnly(shell.home(), site.withTargets(targets))) {
            if (history.begins().isEmpty()) {
                return Optional.empty();
            }
            List<Span> sweeps = jobs.savedSweeps(shell.home().sweeps(), file -> true, why -> {}).join().stream()
                    .map(saved -> saved.run().span())
                    .toList();
            return SeenWorkload.ofHistory(
                    history.trend(Scope.FLEET, Span.ending(System.currentTimeMillis(), length)), sweeps, names, length);
        }
    }

    private Stream<ReplicaStatus> engines(Target target) {
        Inspection found = jobs.inspect(target).join();
        found.target().problem().ifPresent(problem -> shell.warn(target.name() + ": " + problem.message()));
        return found.snapshot().replicas().stream()
                .filter(replica ->
                        replica.problem().isEmpty() && replica.placement().role() != Role.ROUTER);
    }
}
