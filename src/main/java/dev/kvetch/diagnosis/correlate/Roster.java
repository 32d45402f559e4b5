package dev.kvetch.diagnosis.correlate;

import dev.kvetch.diagnosis.episode.ReplicaState;
import dev.kvetch.diagnosis.feature.Peers;
import dev.kvetch.diagnosis.threshold.FleetLimits;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Condition;
import dev.kvetch.model.incident.Root;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The replicas that are being diagnosed, which of them answer, and who stands beside whom. */
public final class Roster {
    private record Departed(Replica replica, long time) {}

    private final Map<String, ReplicaState> states = new LinkedHashMap<>();
    private final Map<String, Replica> summarised = new HashMap<>();
    private final Map<String, Departed> departed = new HashMap<>();

    /** Those whose last scrape failed. They have departed only once that has lasted. */
    private final Set<String> silent = new HashSet<>();

    public Optional<ReplicaState> state(String name) {
        return Optional.ofNullable(states.get(name));
    }

    public Optional<Replica> replica(String name) {
        return state(name).map(ReplicaState::replica).or(() -> Optional.ofNullable(summarised.get(name)));
    }

    public Collection<ReplicaState> states() {
        return states.values();
    }

    /** A baseline holds only for the model that it was learnt on. */
    public ReplicaState answered(Subject subject) {
        summarised.remove(subject.name());
        departed.remove(subject.name());
        silent.remove(subject.name());
        return states.compute(
                subject.name(),
                (name, known) -> known != null && known.replica().model().equals(subject.model())
                        ? known
                        : new ReplicaState(subject));
    }

    public void summarised(Subject subject) {
        states.remove(subject.name());
        departed.remove(subject.name());
        silent.remove(subject.name());
        summarised.put(subject.name(), subject.replica());
    }

    void failed(String name) {
        silent.add(name);
    }

    public void stopped(String name, long now) {
        replica(name).ifPresent(replica -> departed.putIfAbsent(name, new Departed(replica, now)));
    }

    /** When it stopped answering or ceased to be watched. */
    Optional<Long> departure(String name) {
        return Optional.ofNullable(departed.get(name)).map(Departed::time);
    }

    public void forget(String name) {
        states.remove(name);
        departed.remove(name);
        silent.remove(name);
    }

    /** Those that are no longer watched have left their pools. */
    public void retain(Predicate<String> watched, long now) {
        states.keySet().stream().filter(watched.negate()).forEach(name -> stopped(name, now));
        states.keySet().removeIf(watched.negate());
        summarised.keySet().removeIf(watched.negate());
        silent.removeIf(watched.negate());
        departed.entrySet()
                .removeIf(one ->
                        !watched.test(one.getKey()) && now - one.getValue().time() > FleetLimits.CHANGE_BEFORE_MILLIS);
    }

    /** The others of its pool that answer. */
    public Stream<ReplicaState> pool(Replica own, long now) {
        return live(own::sharesPoolWith, now);
    }

    public Peers peers(Replica own, long now) {
        Predicate<Replica> before =
                other -> other.role() == Role.PREFILL && other.model().equals(own.model());
        return new Peers(
                sample(own::isPeerOf, now),
                own.role() == Role.DECODE ? sample(before, now) : List.of(),
                departed.values().stream()
                        .filter(gone -> own.sharesPoolWith(gone.replica()))
                        .map(gone -> new Peers.Departure(gone.replica().name(), gone.time()))
                        .sorted(Comparator.comparing(Peers.Departure::name))
                        .toList(),
                summarised.values().stream().anyMatch(own::sharesPoolWith));
    }

    private Stream<ReplicaState> live(Predicate<Replica> wanted, long now) {
        return states.values().stream()
                .filter(other -> wanted.test(other.replica())
                        && !departed.containsKey(other.replica().name())
                        && other.isLive(now));
    }

    private List<Peers.Peer> sample(Predicate<Replica> wanted, long now) {
        return live(wanted, now)
                .limit(FleetLimits.COMPARED_REPLICAS)
                .map(ReplicaState::asPeer)
                .toList();
    }

    /** What these sources have in common. */
    Root root(List<Member> sources) {
        Member first = sources.get(0);
        if (Relations.cutOff(first)
                || first.assessment().explanation().story().stream()
                        .anyMatch(fact -> fact == Condition.PROMETHEUS_DOWN || fact == Condition.DISCOVERY_DOWN)) {
            return Root.of(Root.Kind.CONNECTION, "");
        }
        if (sources.size() == 1 && !first.isEngine() && first.cause() == Cause.LOAD) {
            return Root.of(Root.Kind.POOL, first.source());
        }
        if (sources.size() < FleetLimits.SHARING_REPLICAS) {
            return first.assessment()
                    .rank()
                    .map(rank -> Root.of(Root.Kind.RANK, rank))
                    .orElse(Root.REPLICAS);
        }
        Root model = first.cause() == Cause.UNREACHABLE && first.alarms() ? modelDown(sources) : Root.REPLICAS;
        // Traffic belongs to no host, and nothing sets a host apart when every replica runs on it.
        boolean oneHost = Relations.mayLieInHost(first)
                && first.host().isPresent()
                && states.values().stream()
                        .anyMatch(other -> !other.replica()
                                .placement()
                                .label(Placement.HOST)
                                .equals(first.host()))
                && sources.stream().allMatch(other -> other.host().equals(first.host()));
        return oneHost && !(model.kind() == Root.Kind.MODEL && model.up() == 0)
                ? Root.of(Root.Kind.HOST, first.host().get())
                : model;
    }

    private Root modelDown(List<Member> sources) {
        // A GPU exporter goes down with its machine, and serves no model.
        List<String> models = sources.stream()
                .filter(source -> source.replica().isPresent())
                .map(Member::model)
                .distinct()
                .toList();
        if (models.size() != 1 || models.get(0).isEmpty()) {
            return Root.REPLICAS;
        }
        List<String> all = Stream.concat(
                        states.values().stream().map(ReplicaState::replica), summarised.values().stream())
                .filter(replica -> replica.model().equals(models.get(0)) && replica.role() != Role.ROUTER)
                .map(Replica::name)
                .toList();
        int up = (int) all.stream().filter(name -> !silent.contains(name)).count();
        return up == all.size() || all.size() < FleetLimits.SHARING_REPLICAS
                ? Root.REPLICAS
                : new Root(Root.Kind.MODEL, models.get(0), up, all.size());
    }
}
