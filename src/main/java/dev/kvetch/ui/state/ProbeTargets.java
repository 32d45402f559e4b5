package dev.kvetch.ui.state;

import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.ui.widget.TargetChoice;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** The servers that a probe or a sweep can be sent to. */
public record ProbeTargets(Connection connection, Selection selection, Background background)
        implements TargetChoice.Source {
    /** On a simulated fleet, nothing may be sent to a real address. */
    @Override
    public boolean allowsAddresses() {
        return connection.is(Connection.Mode.LIVE);
    }

    @Override
    public List<String> names(Snapshot snapshot) {
        Set<String> servers = connection.targets().stream()
                .filter(target ->
                        target.address().isPresent() && target.discovery().isEmpty())
                .map(Target::name)
                .collect(Collectors.toSet());
        return snapshot.replicas().stream()
                .filter(known -> servers.contains(known.target()))
                .map(ReplicaStatus::name)
                .toList();
    }

    @Override
    public String inView() {
        return selection.scope.get().name();
    }

    @Override
    public Optional<ReplicaStatus> replica(String name) {
        return selection.shown().flatMap(snapshot -> snapshot.replica(name));
    }

    @Override
    public Optional<Target> target(String replica) {
        return replica(replica).flatMap(known -> connection.target(known.target()));
    }

    /** If the server gives no list, a probe will say why. */
    @Override
    public void listModels(Target target, ProbeSpec.Api api, BiConsumer<ProbeSpec.Api, List<String>> onList) {
        background.whenDone(
                connection.jobs().models(target, api),
                listed -> onList.accept(listed.api(), listed.names()),
                why -> {});
    }
}
