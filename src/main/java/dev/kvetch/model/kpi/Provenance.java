package dev.kvetch.model.kpi;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where a KPI's number comes from.
 *
 * @param recorded when the engine records it, in words; empty when the profile does not say
 */
public record Provenance(String formula, List<String> series, String promql, String recorded, String note) {
    /** For a fleet whose members get the number in different ways. Each keeps its own line of PromQL. */
    public Provenance and(Provenance other) {
        return new Provenance(
                formula,
                Stream.concat(series.stream(), other.series.stream()).distinct().toList(),
                Stream.concat(promql.lines(), other.promql.lines()).distinct().collect(joining("\n")),
                ifSame(recorded, other.recorded),
                ifSame(note, other.note));
    }

    private static String ifSame(String one, String other) {
        return one.equals(other) ? one : "";
    }
}
