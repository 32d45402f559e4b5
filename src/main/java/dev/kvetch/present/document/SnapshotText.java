package dev.kvetch.present.document;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A snapshot as a page for a terminal. */
public final class SnapshotText {
    private record Column(String title, Kpi kpi, Stat stat) {}

    private static final List<Column> REPLICA = List.of(
            new Column("TTFT p95", Kpi.TTFT, Stat.P95),
            new Column("ITL p95", Kpi.ITL, Stat.P95),
            new Column("TPOT mean", Kpi.TPOT, Stat.MEAN),
            new Column("RUN", Kpi.RUNNING, Stat.MEAN),
            new Column("WAIT", Kpi.WAITING, Stat.MEAN),
            new Column("KV", Kpi.KV_USAGE, Stat.MEAN),
            new Column("HITS", Kpi.PREFIX_HIT_RATE, Stat.MEAN),
            new Column("OUTPUT", Kpi.OUTPUT_TOKENS, Stat.MEAN));
    private static final List<Column> GPU = List.of(
            new Column("COMPUTE", Kpi.GPU_UTIL, Stat.MEAN),
            new Column("BANDWIDTH", Kpi.GPU_BANDWIDTH, Stat.MEAN),
            new Column("MEMORY", Kpi.GPU_MEMORY_USAGE, Stat.MEAN),
            new Column("POWER", Kpi.GPU_POWER, Stat.MEAN),
            new Column("TEMP", Kpi.GPU_TEMPERATURE, Stat.MEAN));

    /** More would push the first of them out of a terminal's memory at every update. */
    private static final int MOST_ROWS = 50;

    private static final int FEW_ALIKE = 3;
    private static final Comparator<ReplicaStatus> WORST_FIRST = Comparator.comparing(ReplicaStatus::concern)
            .thenComparingDouble(replica ->
                    Signal.Merge.MAX.of(0, replica.readings().get(Kpi.WAITING).figure()))
            .reversed()
            .thenComparing(ReplicaStatus::name, Text.NAME_ORDER);

    private SnapshotText() {}

    public static String of(Snapshot snapshot, String mode, Times times) {
        List<String> blocks = new ArrayList<>();
        Set<String> stale = snapshot.replicas().stream()
                .filter(ReplicaStatus::isStale)
                .map(ReplicaStatus::target)
                .collect(Collectors.toSet());
        long answering = snapshot.targets().stream()
                .filter(target ->
                        target.problem().isEmpty() && !target.kind().isEmpty() && !stale.contains(target.name()))
                .count();
        blocks.add("Kvetch  " + mode + "  " + times.date(snapshot.time()) + "  " + answering + " of "
                + Text.count(snapshot.targets().size(), "target") + " reporting");
        if (!snapshot.replicas().isEmpty()) {
            List<ReplicaStatus> replicas = snapshot.replicas().size() <= MOST_ROWS
                    ? snapshot.replicas()
                    : snapshot.replicas().stream().sorted(WORST_FIRST).toList();
            List<ReplicaStatus> listed = replicas.subList(0, Math.min(replicas.size(), MOST_ROWS));
            blocks.add(table(
                            List.of("REPLICA", "ENGINE", "STATE"),
                            REPLICA,
                            listed,
                            replica -> List.of(replica.name(), replica.withRole(replica.engine()), replica.state()),
                            ReplicaStatus::readings)
                    + unlisted(replicas.subList(listed.size(), replicas.size())));
        }
        if (!snapshot.gpus().isEmpty()) {
            blocks.add(table(
                    List.of("GPU", "MODEL", "SERVES"),
                    GPU,
                    snapshot.gpus(),
                    gpu -> List.of(gpu.name(), gpu.device().model(), String.join(", ", gpu.replicas())),
                    GpuStatus::readings));
        }
        List<String> notes = new ArrayList<>(snapshot.warnings());
        Set<String> told = snapshot.openIncidents().stream()
                .flatMap(incident -> incident.sources().stream())
                .collect(Collectors.toSet());
        Map<String, List<String>> byNote = new LinkedHashMap<>();
        for (TargetStatus target : snapshot.targets()) {
            Stream.concat(
                            target
                                    .problem()
                                    .filter(problem -> !told.contains(target.name()))
                                    .map(Problem::message)
                                    .stream(),
                            target.warnings().stream())
                    .forEach(note -> byNote.computeIfAbsent(note, unused -> new ArrayList<>())
                            .add(target.name()));
        }
        byNote.forEach((note, names) -> (names.size() <= FEW_ALIKE
                        ? names
                        : List.of(names.get(0) + " and " + (names.size() - 1) + " more"))
                .forEach(name -> notes.add(name + ": " + note)));
        if (!notes.isEmpty()) {
            blocks.add(String.join("\n", notes));
        }
        snapshot.openIncidents()
                .forEach(incident ->
                        blocks.add(IncidentPlainText.of(incident, incident.cause() == Cause.UNEXPLAINED, times)));
        if (snapshot.openIncidents().isEmpty()
                && snapshot.replicas().stream().anyMatch(replica -> replica.health() == Health.FINE)) {
            blocks.add("No incident.");
        }
        return String.join("\n\n", blocks);
    }

    private static String unlisted(List<ReplicaStatus> replicas) {
        return replicas.isEmpty()
                ? ""
                : replicas.stream()
                        .collect(Collectors.groupingBy(ReplicaStatus::state, LinkedHashMap::new, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .map(state -> state.getValue() + " " + state.getKey())
                        .collect(Collectors.joining(
                                ", ", "\nand " + replicas.size() + " more (", "). --json gives them all."));
    }

    private static <T> String table(
            List<String> titles,
            List<Column> columns,
            List<T> subjects,
            Function<T, List<String>> names,
            Function<T, Readings> readings) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(titles.stream(), columns.stream().map(Column::title))
                .toList());
        subjects.forEach(subject -> rows.add(Stream.concat(
                        names.apply(subject).stream(),
                        columns.stream().map(column -> cell(readings.apply(subject), column)))
                .toList()));
        return Table.of(rows, titles.size());
    }

    private static String cell(Readings readings, Column column) {
        if (readings.get(column.kpi()) instanceof Reading.Missing missing) {
            return switch (missing.reason()) {
                case NOT_EXPOSED -> "n/a";
                case NO_REQUESTS -> "none";
                case WARMING_UP -> "wait";
                case STALE -> "stale";
                case UNREACHABLE -> "down";
            };
        }
        Stat stat = readings.best(column.kpi(), column.stat());
        return readings.format(column.kpi(), stat) + (stat == column.stat() ? "" : " mean");
    }
}
