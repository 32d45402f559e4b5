package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What a scrape gives and lacks, for a terminal. */
public final class InspectionText {
    private InspectionText() {}

    public static String of(
            TargetStatus target, List<ReplicaStatus> replicas, List<GpuStatus> gpus, List<String> warnings) {
        List<String> blocks = new ArrayList<>();
        blocks.add(target.name() + ": " + summary(target, replicas, gpus));
        for (ReplicaStatus replica : replicas) {
            String which = replicas.size() > 1 ? " (" + replica.name() + ")" : "";
            blocks.add((replica.model().isEmpty() ? replica.name() : "Model " + replica.model() + which) + "\n"
                    + table(replica.readings(), ofEngines(), true));
        }
        for (GpuStatus gpu : gpus) {
            // Every GPU of an exporter lacks the same, so it is said once.
            blocks.add((gpu.device().label() + "  " + gpu.device().model() + "  "
                            + gpu.device().id()) + "\n"
                    + table(gpu.readings(), Kpi.in(Kpi.Group.GPU), gpu.equals(gpus.get(gpus.size() - 1))));
        }
        warnings.forEach(warning -> blocks.add("Warning: " + warning));
        return String.join("\n\n", blocks);
    }

    /** Such as "vLLM, 1 model". */
    public static String summary(TargetStatus target, List<ReplicaStatus> replicas, List<GpuStatus> gpus) {
        List<String> parts = new ArrayList<>(List.of(target.kind().isEmpty() ? "not recognised" : target.kind()));
        if (!replicas.isEmpty() && target.problem().isEmpty()) {
            parts.add(Text.count(replicas.size(), "replica"));
        }
        if (!gpus.isEmpty()) {
            parts.add(Text.count(gpus.size(), "GPU"));
        }
        return String.join(", ", parts);
    }

    /** The KPIs that an engine gives by itself, with no GPU exporter and no price. */
    public static List<Kpi> ofEngines() {
        return Arrays.stream(Kpi.values())
                .filter(kpi -> kpi == Kpi.CONCURRENT_USERS
                        || (kpi.group() != Kpi.Group.GPU
                                && kpi.group() != Kpi.Group.ECONOMICS
                                && kpi != Kpi.OUTPUT_TOKENS_PER_GPU
                                && kpi != Kpi.KV_MEMORY_SHARE))
                .toList();
    }

    private static String table(Readings readings, List<Kpi> kpis, boolean withMissing) {
        List<List<String>> found = new ArrayList<>();
        List<List<String>> missing = new ArrayList<>();
        for (Kpi kpi : kpis) {
            Reading reading = readings.get(kpi);
            if (reading instanceof Reading.Missing why && why.reason() == Reading.Reason.NOT_EXPOSED) {
                missing.add(List.of("  " + kpi.id(), "missing: " + why.hint()));
            } else {
                found.add(List.of("  " + kpi.id(), describe(kpi, reading)));
            }
        }
        return Table.of(
                withMissing ? Stream.concat(found.stream(), missing.stream()).toList() : found, 2);
    }

    private static String describe(Kpi kpi, Reading reading) {
        Unit unit = kpi.unit();
        if (reading instanceof Reading.Missing why) {
            return why.reason() == Reading.Reason.WARMING_UP
                    ? "available when watching"
                    : why.reason().words() + " yet";
        }
        if (reading instanceof Reading.Spread spread) {
            return "mean " + reading.format(unit, Stat.MEAN) + ", p50 " + reading.format(unit, Stat.P50) + ", p95 "
                    + reading.format(unit, Stat.P95) + " (" + spread.p95().formatBounds(unit) + "), of "
                    + Math.round(spread.observed().count());
        }
        if (reading instanceof Reading.Mean mean) {
            return "mean " + reading.format(unit, Stat.MEAN) + ", of " + Math.round(mean.count()) + "; no percentiles";
        }
        if (reading instanceof Reading.Outcomes outcomes) {
            return outcomes.counts().entrySet().stream()
                    .map(outcome -> Math.round(outcome.getValue()) + " "
                            + outcome.getKey().id())
                    .collect(joining(", "));
        }
        return reading instanceof Reading.Total total
                ? Math.round(total.total()) + " in all"
                : reading.format(unit, Stat.MEAN);
    }
}
