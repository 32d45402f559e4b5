package dev.kvetch.ui.screen.fleet;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.QueuedWait;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.text.Text;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Role;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.ui.map.ReplicaStanding;
import dev.kvetch.ui.widget.Census;
import dev.kvetch.ui.widget.Ui;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The Fleet table's content: replicas by model, the worst first, with outliers found and one scale for each column. */
final class FleetRows {
    /** An outlier is at least twice or half its peers' median, and {@code noticeable} away from it. */
    record Column(String title, Kpi kpi, Stat stat, double noticeable) {
        double of(Readings readings) {
            return readings.get(kpi).figure(readings.best(kpi, stat));
        }
    }

    static final List<Column> COLUMNS = List.of(
            new Column("TTFT p95", Kpi.TTFT, Stat.P95, 0.1),
            new Column("TPOT", Kpi.TPOT, Stat.MEAN, 0.01),
            new Column("Arrivals", Kpi.ARRIVAL_RATE, Stat.MEAN, 1),
            new Column("Errors", Kpi.ERRORS, Stat.MEAN, 0.05),
            new Column("Running", Kpi.RUNNING, Stat.MEAN, 10),
            new Column("Waiting", Kpi.WAITING, Stat.MEAN, 3),
            new Column("KV cache", Kpi.KV_USAGE, Stat.MEAN, 0.3),
            new Column("Prefix hits", Kpi.PREFIX_HIT_RATE, Stat.MEAN, 0.2),
            new Column("Output/s", Kpi.OUTPUT_TOKENS, Stat.MEAN, 100),
            new Column("Compute", Kpi.GPU_UTIL, Stat.MEAN, 0.3),
            new Column("$/good request", Kpi.COST_PER_GOOD_REQUEST, Stat.MEAN, 0));

    private static final int FEWEST_PEERS = 3;

    /**
     * @param text worded only once the cell is on the screen, as few of a large fleet's are
     * @param outlier 1 when far above its peers, -1 when far below, else 0
     */
    record Cell(Supplier<String> text, double figure, double share, Health health, int outlier) {}

    /** A model's row has no replica, and its cells are the model's totals. {@code note} stands under the state. */
    record Row(
            String name,
            String state,
            String note,
            ReplicaStanding.Part part,
            Health health,
            Optional<Scope> scope,
            Optional<ReplicaStatus> replica,
            List<Cell> cells,
            FleetHeadroom headroom) {
        /** What a search looks through. */
        String words() {
            return name + " " + state + " " + note + " " + health.word()
                    + replica.map(one ->
                                    " " + one.model() + " " + one.withRole(one.engineName()) + labels(one.placement()))
                            .orElse("");
        }

        /** As in "zone=east", so that a search finds them by their value or by both. */
        private static String labels(Placement placement) {
            return Stream.of(placement.labels(), placement.settings())
                    .flatMap(some -> some.entrySet().stream())
                    .map(label -> " " + label.getKey() + "=" + label.getValue())
                    .collect(Collectors.joining());
        }

        boolean isSameAs(Row other) {
            return name.equals(other.name) && replica.isPresent() == other.replica.isPresent();
        }
    }

    record Group(Row model, List<Row> replicas) {}

    static final Comparator<Row> WORST_FIRST = Comparator.comparing(Row::health)
            .reversed()
            // A root comes before its effects, also when it is down.
            .thenComparing(Row::part)
            // Those that are down all read the same, and would push other unhealthy ones off the screen.
            .thenComparing(row -> row.replica().flatMap(ReplicaStatus::problem).isPresent())
            // Too few failures for an incident must not leave a replica among the best.
            .thenComparing(
                    row -> row.cells().stream().noneMatch(cell -> cell.health().abnormal()))
            .thenComparing(Row::name, Text.NAME_ORDER);

    private FleetRows() {}

    static List<Group> of(Snapshot snapshot, Map<String, ReplicaStanding> states) {
        List<Double> largest = COLUMNS.stream()
                .map(column -> column.kpi().unit() == Unit.RATIO
                        ? 1
                        : snapshot.replicas().stream()
                                .mapToDouble(replica -> column.of(replica.readings()))
                                .filter(value -> value > 0)
                                .max()
                                .orElse(1))
                .toList();
        return snapshot.replicas().stream()
                .filter(replica -> !replica.isProxy())
                .collect(Collectors.groupingBy(ReplicaStatus::model))
                .entrySet()
                .stream()
                .map(model -> group(model.getKey(), model.getValue(), largest, states, snapshot))
                .sorted(Comparator.comparing(Group::model, WORST_FIRST))
                .toList();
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
            Map<String, ReplicaStanding> states,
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
                    ReplicaStanding state = requireNonNull(states.get(replica.name()));
                    boolean over = state.health() == Health.UNKNOWN
                            && state.note().isEmpty()
                            && replica.isOnlySummarised()
                            && cells.stream().anyMatch(cell -> cell.health().abnormal());
                    String word = over ? "Over a limit, not diagnosed" : state.word();
                    return new Row(
                            replica.name(),
                            word,
                            state.note(),
                            state.part(),
                            over ? Health.WARNING : state.health(),
                            Optional.of(Scope.replica(replica.name())),
                            Optional.of(replica),
                            cells,
                            FleetHeadroom.of(replica, pools));
                })
                .sorted(WORST_FIRST)
                .toList();
        List<Row> engines = rows.stream()
                .filter(row -> !Census.isRouter(row.replica().orElseThrow()))
                .toList();
        List<Row> counted = engines.isEmpty() ? rows : engines;
        long unjudged = counted.stream()
                .filter(row -> row.health() == Health.UNKNOWN
                        && row.replica().orElseThrow().isOnlySummarised())
                .count();
        long fine = counted.stream().filter(row -> row.health() == Health.FINE).count();
        String router = counted.contains(rows.get(0)) || rows.get(0).health() == Health.FINE ? "" : " · see the router";
        String state = rows.get(0).state().equals(ReplicaStanding.HIDDEN)
                ? ""
                : groupState(counted.size(), fine, unjudged) + router;
        Optional<Scope> scope = Optional.of(Scope.model(model))
                .filter(named -> snapshot.focus().orElseThrow().models().containsKey(model));
        return new Group(
                new Row(
                        model.isEmpty() ? "Model not named" : model,
                        state,
                        "",
                        ReplicaStanding.Part.NONE,
                        rows.get(0).health(),
                        scope,
                        Optional.empty(),
                        scope.map(snapshot::focusOn)
                                .map(focus -> totals(focus, slo))
                                .orElse(List.of()),
                        FleetHeadroom.of(pools).unless(rows.get(0).health().abnormal())),
                rows);
    }

    private static List<Cell> totals(Focus model, Slo slo) {
        return COLUMNS.stream()
                .map(column -> {
                    Optional<QueuedWait> queued = column.kpi() == Kpi.TTFT
                            ? QueuedWait.of(
                                    model.now(), model.members().stream().map(ReplicaStatus::readings), slo)
                            : Optional.empty();
                    if (queued.isPresent()) {
                        return cell(queued.get(), Double.NaN);
                    }
                    double figure = column.of(model.now());
                    // The figures of some of its replicas must not pass for the whole.
                    String text =
                            (column.kpi() == Kpi.KV_USAGE && model.members().size() > 1 && figure >= 0 ? "≤ " : "")
                                    + cellText(model.now(), column)
                                    + model.partial(column.kpi())
                                            .map(part -> " *")
                                            .orElse("");
                    return new Cell(
                            () -> text, figure, Double.NaN, Double.isNaN(figure) ? Health.UNKNOWN : Health.FINE, 0);
                })
                .toList();
    }

    private static List<Double> medians(String model, List<ReplicaStatus> peers) {
        return COLUMNS.stream()
                .map(column -> {
                    double[] values = peers.stream()
                            .mapToDouble(peer -> column.of(peer.readings()))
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
            return cell(queued.get(), largest);
        }
        double figure = column.of(replica.readings());
        boolean far = Math.abs(figure - median) >= column.noticeable();
        // With no verdict to say whether a queue lasts, a short one is passed over.
        Health health = replica.health().abnormal()
                        || (replica.isOnlySummarised()
                                && (column.kpi() != Kpi.WAITING || figure >= column.noticeable()))
                ? slo.shown(column.kpi()).map(limit -> limit.judge(figure)).orElse(Health.FINE)
                : Health.FINE;
        if (column.kpi() == Kpi.ERRORS && figure > 0 && health == Health.FINE) {
            health = Health.WARNING;
        }
        Supplier<String> text =
                () -> replica.isUnread(column.kpi()) ? ReplicaStatus.UNREAD : cellText(replica.readings(), column);
        int outlier = 0;
        if (far && figure >= 2 * median) {
            outlier = 1;
        } else if (far && figure <= median / 2) {
            outlier = -1;
        }
        return new Cell(text, figure, figure / largest, Double.isNaN(figure) ? Health.UNKNOWN : health, outlier);
    }

    private static Cell cell(QueuedWait wait, double largest) {
        return new Cell(
                () -> wait.format() + " wait", wait.seconds(), Math.min(1, wait.seconds() / largest), wait.health(), 0);
    }

    private static String groupState(int replicas, long fine, long summarised) {
        if (summarised == replicas) {
            return summarised + " summarised";
        }
        return fine + " of " + (replicas - summarised) + " fine"
                + (summarised > 0 ? " · " + summarised + " summarised" : "");
    }

    /** A click on a dash says why there is no figure. */
    private static String cellText(Readings readings, Column column) {
        if (readings.get(column.kpi()) instanceof Reading.Missing) {
            return "–";
        }
        String figure = Ui.figure(readings, column.kpi(), column.stat()).replace(" tok/s", "");
        return readings.best(column.kpi(), column.stat()) == column.stat() ? figure : figure + " mean";
    }
}
