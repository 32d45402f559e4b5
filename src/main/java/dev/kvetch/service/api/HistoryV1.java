package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.storage.format.EventV1;
import dev.kvetch.storage.format.IncidentV1;
import dev.kvetch.storage.format.ProbeV1;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Questions about the past, and the answers that are plain lists. */
public final class HistoryV1 {
    private HistoryV1() {}

    /** Each kind of question reads the fields that it needs. */
    public record Question(
            @JsonProperty("scope") Optional<ScopeV1> scope,
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("moment") OptionalLong moment,
            @JsonProperty("prefer_incident") boolean preferIncident,
            @JsonProperty("most") int most,
            @JsonProperty("by_period") boolean byPeriod) {
        public static Question of(Span span, int most) {
            return new Question(Optional.empty(), span.from(), span.to(), OptionalLong.empty(), false, most, false);
        }

        public static Question ofReview(Span span, boolean byPeriod) {
            return new Question(Optional.empty(), span.from(), span.to(), OptionalLong.empty(), false, 0, byPeriod);
        }

        public static Question of(Scope scope, Span span, OptionalLong moment, boolean preferIncident) {
            return new Question(
                    Optional.of(ScopeV1.from(scope)), span.from(), span.to(), moment, preferIncident, 0, false);
        }

        public Span span() {
            return new Span(from, to);
        }
    }

    /** @param ending such as html or jsonl.gz */
    public record Export(
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("ending") String ending,
            @JsonProperty("hide_names") boolean hideNames,
            @JsonProperty("zone") String zone) {}

    public record Incidents(@JsonProperty("incidents") List<IncidentV1> incidents) {}

    public record Events(@JsonProperty("events") List<EventV1> events) {}

    public record Probes(@JsonProperty("probes") List<ProbeV1> probes) {}

    public record Pools(@JsonProperty("pools") List<PoolV1> pools) {}

    /** @param trends by a GPU's id, and then by a KPI's. A gap is "NaN". */
    public record Gpus(
            @JsonProperty("from") long from,
            @JsonProperty("to") long to,
            @JsonProperty("trends") Map<String, Map<String, List<Double>>> trends) {
        public static Gpus from(GpuTrends given) {
            Map<String, Map<String, List<Double>>> trends = new HashMap<>();
            given.byGpu()
                    .forEach((gpu, own) -> trends.put(
                            gpu,
                            own.entrySet().stream()
                                    .collect(Collectors.toMap(
                                            trend -> trend.getKey().id(), Map.Entry::getValue))));
            return new Gpus(given.span().from(), given.span().to(), trends);
        }

        public GpuTrends toModel() {
            Map<String, Map<Kpi, List<Double>>> byGpu = new HashMap<>();
            trends.forEach((gpu, own) -> byGpu.put(
                    gpu,
                    GpuTrends.KPIS.stream()
                            .collect(Collectors.toMap(kpi -> kpi, kpi -> own.getOrDefault(kpi.id(), List.of())))));
            return new GpuTrends(new Span(from, to), byGpu);
        }
    }

    public record Emptiness(@JsonProperty("empty") boolean empty) {}
}
