package dev.kvetch.ui.state;

import dev.kvetch.config.site.Target;
import dev.kvetch.config.workload.SeenWorkload;
import dev.kvetch.config.workload.Workload;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.query.HistoryReader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the workload that a part of the site has had: in history, or else in its engines' own totals. */
public final class SeenTraffic {
    private SeenTraffic() {}

    /**
     * The result blocks. A console that is attached cannot reach the engines, and has only the service's history.
     *
     * @param sweeps when Kvetch's own load ran
     */
    public static Supplier<Workload> of(Connection connection, Scope scope, Duration length, List<Span> sweeps) {
        Optional<HistoryReader> history = connection.history();
        Span span = Span.ending(connection.now(), length);
        Jobs jobs = connection.jobs();
        List<Target> targets = connection.newest().stream()
                .flatMap(now -> now.replicas().stream())
                .filter(replica -> replica.isIn(scope) && !connection.is(Connection.Mode.ATTACHED))
                .map(ReplicaStatus::target)
                .distinct()
                .flatMap(name -> connection.target(name).stream())
                .filter(target -> target.address().isPresent())
                .toList();
        String of = scope.equals(Scope.FLEET) ? "the whole fleet" : scope.name();
        return () -> history.flatMap(past -> SeenWorkload.ofHistory(past.trend(scope, span), sweeps, of, length))
                .or(() -> SeenWorkload.sinceStart(targets.stream().map(jobs::inspect).toList().stream()
                        .flatMap(asked -> asked.join().snapshot().replicas().stream())
                        .filter(replica -> scope.kind() != Scope.Kind.MODEL || replica.isIn(scope))
                        .toList()))
                .orElseThrow(() -> SeenWorkload.notSeen(of));
    }
}
