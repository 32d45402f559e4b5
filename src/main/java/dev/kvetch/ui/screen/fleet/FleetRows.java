package dev.kvetch.ui.screen.fleet;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Details;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.QueuedWait;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.Standing;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Role;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The Fleet table's content: replicas by model, the worst first, with outliers found and one scale for each column. */
final class FleetRows {
    /** An outlier is at least twice or half its peers' median, and {@code noticeable} away from it. */
    record Column(String title, Kpi kpi, Stat stat, double noticeable) {
        double of(ReplicaStatus replica) {
            return replica.readings().get(kpi).figure(replica.readings().best(kpi, stat));
        }
    }

    static final List<Column> COLUMNS = List.of(
            new Column("TTFT p95", Kpi.TTFT, Stat.P95, 0.1),
            new Column("TPOT", Kpi.TPOT, Stat.MEAN, 0.01),
            new Column("Arrivals", Kpi.ARRIVAL_RATE, Stat.MEAN, 1),
            new Column("Running", Kpi.RUNNING, Stat.MEAN, 10),
            new Column("Waiting", Kpi.WAITING, Stat.MEAN, 3),
            new Column("KV cache", Kpi.KV_USAGE, Stat.MEAN, 0.3),
            new Column("Prefix hits", Kpi.PREFIX_HIT_RATE, Stat.MEAN, 0.2),
            new Column("Output/s", Kpi.OUTPUT_TOKENS, Stat.MEAN, 100),
            new Column("Compute", Kpi.GPU_UTIL, Stat.MEAN, 0.3));

    private static final int FEWEST_PEERS = 3;
    private static final String HIDDEN = "Hidden";

    /**
     * @param text worded only once the cell is on the screen, as few of a large fleet's are
     * @param outlier 1 when far above its peers, -1 when far below, else 0
     */
    record Cell(Supplier<String> text, double figure, double share, Health health, int outlier) {}

    /** A replica's part in an incident. {@code note} says whether it is the root or an effect. */
    private record Part(String state, Standing standing, String note, boolean effect) {}

    /** A model's row has no replica and no cells. {@code note} stands under the state. */
    record Row(
            String name,
            String state,
            String note,
            boolean effect,
            Health health,
            Optional<ReplicaStatus> replica,
            List<Cell> cells,
            FleetHeadroom headroom) {
        /** What a search looks through. */
        String words() {
            return name + " " + state + " " + note + " " + health.word()
                    + replica.map(one -> " " + one.model() + " " + one.withRole(one.engineName()))
                            .orElse("");
        }

        boolean isSameAs(Row other) {
            return name.equals(other.name) && replica.isPresent() == other.replica.isPresent();
        }
    }

    record Group(Row model, List<Row> replicas) {}

    static final Comparator<Row> WORST_FIRST = Comparator.comparing(Row::health)
            .reversed()
            // A root comes before its effects, also when it is down.
            .thenComparing(row -> row.note().isEmpty() || row.effect())
            // Those that are down all read the same, and would push other unhealthy ones off the screen.
            .thenComparing(row -> row.replica().flatMap(ReplicaStatus::problem).isPresent())
            .thenComparing(Row::name, Text.NAME_ORDER);

    private FleetRows() {}

    /** @param blind whether a drill hides the states */
    static List<Group> of(Snapshot snapshot, boolean blind) {
        List<Double> largest = COLUMNS.stream()
                .map(column -> column.kpi().unit() == Unit.RATIO
                        ? 1
                        : snapshot.replicas().stream()
                                .mapToDouble(column::of)
                                .filter(value -> value > 0)
                                .max()
                                .orElse(1))
                .toList();
        Map<String, Part> parts = parts(snapshot);
        if (blind) {
            snapshot.replicas()
                    .forEach(replica -> parts.put(replica.name(), new Part(HIDDEN, Standing.NOTED, "", false)));
        }
        return snapshot.replicas().stream()
                .filter(replica -> !replica.isProxy())
                .collect(Collectors.groupingBy(ReplicaStatus::model))
                .entrySet()
                .stream()
                .map(model -> group(model.getKey(), model.getValue(), largest, parts, snapshot))
                .sorted(Comparator.comparing(Group::model, WORST_FIRST))
                .toList();
    }

    /** Of a replica's incidents, the most urgent speaks for it. */
    private static Map<String, Part> parts(Snapshot snapshot) {
        Map<String, Part> parts = new HashMap<>();
        for (Incident incident : snapshot.openIncidents()) {
            Standing standing = Standing.of(incident);
            String cause = incident.cause() == Cause.UNREACHABLE && standing == Standing.NOTED
                    ? "No answer"
                    : incident.cause().label();
            Part root = switch (standing) {
                case NOTED -> new Part(cause, standing, "only noted", false);
                case RECOVERING -> new Part(standing.word(), standing, "was: " + cause, false);
                default -> new Part(cause, standing, rootNote(incident.details()), false);
            };
            incident.sources().forEach(source -> parts.putIfAbsent(source, root));
            String of = incident.sources().size() == 1
                    ? incident.source()
                    : incident.sources().size() + " others";
            incident.details()
                    .effects()
                    .forEach(effect -> parts.putIfAbsent(
                            effect.source(),
                            new Part(
                                    standing.isTrouble() ? effect.cause().label() : standing.word(),
                                    standing,
                                    "effect of " + of,
                                    true)));
        }
        return parts;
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

    /** How many replicas are in each state, the worst first. */
    static String tally(List<Group> groups) {
        return Ui.tally(groups.stream()
                .flatMap(group -> group.replicas().stream())
                .sorted(Comparator.comparing(Row::health).reversed())
                .map(Row::state));
    }

    private static Group group(
            String model,
            List<ReplicaStatus> replicas,
            List<Double> largest,
            Map<String, Part> parts,
            Snapshot snapshot) {
        Slo slo = snapshot.slo().of(model);
        List<Pool> pools = snapshot.pools().stream()
                .filter(pool -> pool.model().equals(model))
                .toList();
        Map<Role, List<Double>> medians = replicas.stream()
                .collect(Collectors.groupingBy(
                        replica -> replica.placement().role(),
                        Collectors.collectingAndThen(Collectors.toList(), peers -> medians(model, peers))));
        List<Row> rows = replicas.stream()
                .map(replica -> {
                    List<Double> ofPeers =
                            requireNonNull(medians.get(replica.placement().role()));
                    List<Cell> cells = IntStream.range(0, COLUMNS.size())
                            .mapToObj(i -> cell(COLUMNS.get(i), replica, largest.get(i), ofPeers.get(i), slo))
                            .toList();
                    boolean suspect = replica.suspicion().isPresent();
                    boolean over = !suspect
                            && replica.isOnlySummarised()
                            && cells.stream().anyMatch(cell -> cell.health().abnormal());
                    String state = over ? "Over a limit, not diagnosed" : replica.state();
                    Optional<Part> part = Optional.ofNullable(parts.get(replica.name()));
                    Health judged = part.filter(known -> known.standing() == Standing.RECOVERING)
                                    .isPresent()
                            ? Standing.RECOVERING.health()
                            : replica.health();
                    return new Row(
                            replica.name(),
                            part.map(Part::state).orElse(state),
                            part.map(Part::note).orElse(""),
                            part.filter(Part::effect).isPresent(),
                            over || suspect ? Health.WARNING : judged,
                            Optional.of(replica),
                            cells,
                            FleetHeadroom.of(replica.name(), pools));
                })
                .sorted(WORST_FIRST)
                .toList();
        long unjudged = rows.stream()
                .filter(row -> row.health() == Health.UNKNOWN
                        && row.replica().orElseThrow().isOnlySummarised())
                .count();
        long fine = rows.stream().filter(row -> row.health() == Health.FINE).count();
        String state = rows.get(0).state().equals(HIDDEN) ? "" : groupState(rows.size(), fine, unjudged);
        return new Group(
                new Row(
                        model.isEmpty() ? "Model not named" : model,
                        state,
                        "",
                        false,
                        rows.get(0).health(),
                        Optional.empty(),
                        List.of(),
                        FleetHeadroom.of(pools)),
                rows);
    }

    private static List<Double> medians(String model, List<ReplicaStatus> peers) {
        return COLUMNS.stream()
                .map(column -> {
                    double[] values = peers.stream()
                            .mapToDouble(column::of)
                            .filter(Double::isFinite)
                            .sorted()
                            .toArray();
                    return model.isEmpty() || values.length < FEWEST_PEERS
                            ? Double.NaN
                            : (values[values.length / 2] + values[(values.length - 1) / 2]) / 2;
                })
                .toList();
    }

    private static Cell cell(Column column, ReplicaStatus replica, double largest, double median, Slo slo) {
        Optional<QueuedWait> queued =
                column.kpi() == Kpi.TTFT ? QueuedWait.of(replica.readings(), slo) : Optional.empty();
        if (queued.isPresent()) {
            QueuedWait wait = queued.get();
            return new Cell(
                    () -> wait.format() + " wait",
                    wait.seconds(),
                    Math.min(1, wait.seconds() / largest),
                    wait.health(),
                    0);
        }
        double figure = column.of(replica);
        boolean far = Math.abs(figure - median) >= column.noticeable();
        // With no verdict to say whether a queue lasts, a short one is passed over.
        Health health = replica.health().abnormal()
                        || (replica.isOnlySummarised()
                                && (column.kpi() != Kpi.WAITING || figure >= column.noticeable()))
                ? slo.shown(column.kpi()).map(limit -> limit.judge(figure)).orElse(Health.FINE)
                : Health.FINE;
        Supplier<String> text = () -> cellText(replica, column);
        int outlier = 0;
        if (far && figure >= 2 * median) {
            outlier = 1;
        } else if (far && figure <= median / 2) {
            outlier = -1;
        }
        return new Cell(text, figure, figure / largest, Double.isNaN(figure) ? Health.UNKNOWN : health, outlier);
    }

    private static String groupState(int replicas, long fine, long summarised) {
        if (summarised == replicas) {
            return summarised + " summarised";
        }
        return fine + " of " + (replicas - summarised) + " fine"
                + (summarised > 0 ? " · " + summarised + " summarised" : "");
    }

    private static String cellText(ReplicaStatus replica, Column column) {
        if (replica.isUnread(column.kpi())) {
            return ReplicaStatus.UNREAD;
        }
        String figure =
                Ui.figure(replica.readings(), column.kpi(), column.stat()).replace(" tok/s", " tok");
        return replica.readings().best(column.kpi(), column.stat()) == column.stat() ? figure : figure + " mean";
    }
}
