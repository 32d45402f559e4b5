package dev.kvetch.ui.map;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.QueuedWait;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import dev.kvetch.ui.widget.Trace;
import dev.kvetch.ui.widget.Ui;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way of the requests through the deployment.
 *
 * @param routers those that stand in front of every lane that they serve; none where no router is watched
 */
public record DeploymentMap(Optional<Group> routers, List<Lane> lanes) {
    record Figure(String name, String value) {
        String words() {
            return name + " " + value;
        }
    }

    /**
     * @param load the share of its KV cache in use, or NaN
     * @param queued stands in for a TTFT that has not caught up with the queue
     */
    public record Tile(
            ReplicaStatus replica, ReplicaStanding state, double load, Optional<QueuedWait> queued, List<Tile> ranks) {
        public String name() {
            return replica.name();
        }

        /** The most telling first, leaving out those that are unknown. */
        Stream<Figure> figures() {
            return Stream.of(Kpi.TTFT, Kpi.ARRIVAL_RATE, Kpi.WAITING, Kpi.KV_USAGE, Kpi.ITL, Kpi.RUNNING)
                    .filter(kpi -> (kpi == Kpi.TTFT && queued.isPresent())
                            || !(replica.readings().get(kpi) instanceof Reading.Missing))
                    .map(this::figure);
        }

        private Figure figure(Kpi kpi) {
            Readings readings = replica.readings();
            if (kpi == Kpi.TTFT && queued.isPresent()) {
                return new Figure("In queue", queued.get().format());
            }
            return kpi.unit() == Unit.SECONDS
                    ? new Figure(
                            kpi.shortLabel() + " "
                                    + readings.best(kpi, Stat.P95).label(),
                            Ui.figure(readings, kpi, Stat.P95))
                    : new Figure(
                            kpi.shortLabel(),
                            Ui.figure(readings, kpi, Trace.main(kpi).stat()));
        }
    }

    /**
     * The replicas of one model, role and pool, in order of name.
     *
     * @param rate the requests a second that arrive at those that say; NaN when none does
     * @param partial whether some do not say
     */
    public record Group(String title, String model, List<Tile> tiles, double rate, boolean partial) {
        Health health() {
            return tiles.stream()
                    .map(tile -> tile.state().health())
                    .filter(Health::abnormal)
                    .max(Comparator.naturalOrder())
                    .orElse(Health.FINE);
        }

        /** Where it is all of its model, it takes the model's figure, so that one screen does not show two. */
        Group orTotal(Snapshot snapshot) {
            return snapshot.focus()
                    .map(focus -> focus.models().get(model))
                    .map(total -> total.get(Kpi.ARRIVAL_RATE).figure())
                    .filter(total -> total >= 0
                            && snapshot.replicas().stream()
                                            .filter(replica -> replica.model().equals(model))
                                            .count()
                                    == tiles.size())
                    .map(total -> new Group(title, model, tiles, total, partial))
                    .orElse(this);
        }

        /** For its edge. */
        String traffic() {
            if (Double.isNaN(rate)) {
                return "unknown";
            }
            String approximate = tiles.stream()
                            .anyMatch(tile -> tile.replica()
                                    .readings()
                                    .get(Kpi.ARRIVAL_RATE)
                                    .estimated())
                    ? "≈ "
                    : "";
            return (partial ? "≥ " : approximate) + Unit.PER_SECOND.format(rate);
        }

        /** Small tiles have no room for a name, so the group gives that of its root. */
        String root() {
            List<Tile> roots = tiles.stream()
                    .filter(tile -> tile.state().part() == ReplicaStanding.Part.ROOT)
                    .toList();
            if (roots.isEmpty()) {
                return "";
            }
            return roots.size() == 1
                    ? roots.get(0).state().word() + ": " + roots.get(0).name()
                    : roots.size() + " replicas at the root";
        }
    }

    /**
     * The groups that a request passes in turn: one, or prefill and then decode.
     *
     * @param routed whether a watched router serves it
     */
    public record Lane(List<Group> groups, boolean routed) {}

    public static DeploymentMap of(Snapshot snapshot, Map<String, ReplicaStanding> states) {
        Map<Boolean, List<ReplicaStatus>> all = snapshot.replicas().stream()
                .filter(replica -> !replica.isProxy())
                .sorted(Comparator.comparing(ReplicaStatus::name, Text.NAME_ORDER))
                .collect(
                        Collectors.partitioningBy(replica -> replica.placement().role() == Role.ROUTER));
        List<ReplicaStatus> routers = requireNonNull(all.get(true));
        Map<String, List<ReplicaStatus>> byModel = requireNonNull(all.get(false)).stream()
                .collect(Collectors.groupingBy(
                        ReplicaStatus::model, () -> new TreeMap<>(Text.NAME_ORDER), Collectors.toList()));
        Function<ReplicaStatus, Tile> tiles =
                replica -> tile(replica, states, snapshot.slo().of(replica.model()));
        List<Lane> lanes = new ArrayList<>();
        byModel.forEach((model, members) -> {
            String name = model.isEmpty() ? "Model not named" : model;
            boolean routed = routers.stream().anyMatch(router -> serves(router, members));
            List<Group> split = Stream.of(Role.PREFILL, Role.DECODE)
                    .map(role -> group(name + " · " + role.id(), model, withRole(members, role), tiles))
                    .filter(group -> !group.tiles().isEmpty())
                    .toList();
            if (!split.isEmpty()) {
                lanes.add(new Lane(split, routed));
            }
            Map<String, List<ReplicaStatus>> pools = withRole(members, Role.BOTH).stream()
                    .collect(Collectors.groupingBy(
                            member -> member.placement().label(Placement.POOL).orElse(""),
                            TreeMap::new,
                            Collectors.toList()));
            pools.forEach((pool, its) -> lanes.add(new Lane(
                    List.of(group(pools.size() > 1 && !pool.isEmpty() ? name + " · " + pool : name, model, its, tiles)
                            .orTotal(snapshot)),
                    routed)));
        });
        return new DeploymentMap(
                Optional.of(group("Routers", "", routers, tiles)).filter(group -> !routers.isEmpty()),
                List.copyOf(lanes));
    }

    private static List<ReplicaStatus> withRole(List<ReplicaStatus> members, Role role) {
        return members.stream()
                .filter(member -> member.placement().role() == role)
                .toList();
    }

    /** A router that names no model and no engine may send to any. */
    private static boolean serves(ReplicaStatus router, List<ReplicaStatus> members) {
        List<String> engines = router.part().map(Replica::inFrontOf).orElse(List.of());
        return (router.model().isEmpty() || router.model().equals(members.get(0).model()))
                && (engines.isEmpty()
                        || members.stream()
                                .flatMap(member -> member.part().stream())
                                .anyMatch(part -> engines.contains(part.profile())));
    }

    private static Group group(
            String title, String model, List<ReplicaStatus> members, Function<ReplicaStatus, Tile> tiles) {
        double[] rates = members.stream()
                .mapToDouble(member -> member.readings().get(Kpi.ARRIVAL_RATE).figure())
                .filter(Double::isFinite)
                .toArray();
        return new Group(
                title,
                model,
                members.stream().map(tiles).toList(),
                Signal.Merge.SUM.of(rates),
                rates.length < members.size());
    }

    private static Tile tile(ReplicaStatus replica, Map<String, ReplicaStanding> states, Slo slo) {
        return new Tile(
                replica,
                requireNonNull(states.get(replica.name())),
                replica.readings().get(Kpi.KV_USAGE).figure(),
                QueuedWait.of(replica.readings(), slo),
                replica.ranks().stream().map(rank -> tile(rank, states, slo)).toList());
    }
}
