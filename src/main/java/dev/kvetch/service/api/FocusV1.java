package dev.kvetch.service.api;

import static dev.kvetch.storage.format.FormatJson.each;
import static dev.kvetch.storage.format.FormatJson.eachKnown;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.Focus;
import dev.kvetch.model.status.Remark;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.topology.Scope;
import dev.kvetch.storage.format.IdTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** One console's view of a snapshot. Its members are the snapshot's replicas in its scope. */
public record FocusV1(
        @JsonProperty("scope") ScopeV1 scope,
        @JsonProperty("from") long from,
        @JsonProperty("to") long to,
        @JsonProperty("now") ReadingsV1 now,
        @JsonProperty("trend") TrendV1 trend,
        @JsonProperty("gpu_age") OptionalDouble gpuAge,
        @JsonProperty("remarks") List<RemarkV1> remarks,
        @JsonProperty("models") Optional<Map<String, ReadingsV1>> models,
        @JsonProperty("tables") TablesV1 tables) {
    record RemarkV1(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("text") String text) {}

    public static FocusV1 from(Focus focus, Optional<Focus> before) {
        TablesV1.Writer tables = new TablesV1.Writer();
        ReadingsV1 now = ReadingsV1.from(focus.now(), before.map(Focus::now), tables);
        Map<String, ReadingsV1> models = new TreeMap<>();
        focus.models()
                .forEach((model, figures) ->
                        models.put(model, ReadingsV1.from(figures, ofModel(before, model), tables)));
        return new FocusV1(
                ScopeV1.from(focus.scope()),
                focus.span().from(),
                focus.span().to(),
                now,
                TrendV1.from(focus.trend(), before.map(Focus::trend).orElse(List.of())),
                focus.gpuAge(),
                each(focus.remarks(), remark -> new RemarkV1(tables.ids.id(IdTable.KPI, remark.kpi()), remark.text())),
                Optional.of(models),
                tables.done());
    }

    /** The snapshot with this view. */
    public Snapshot on(Snapshot fleet, Optional<Focus> before) {
        TablesV1.Read read = tables.read();
        Scope wanted = scope.toModel();
        Map<String, Readings> figures = new HashMap<>();
        models.orElse(Map.of())
                .forEach((model, sent) -> figures.put(model, sent.toModel(ofModel(before, model), read)));
        return fleet.withFocus(new Focus(
                wanted,
                new Span(from, to),
                now.toModel(before.map(Focus::now), read),
                trend.toModel(before.map(Focus::trend).orElse(List.of())),
                fleet.replicas().stream()
                        .filter(replica -> replica.isIn(wanted))
                        .toList(),
                gpuAge,
                Optional.empty(),
                eachKnown(
                        remarks,
                        remark ->
                                read.ids().find(IdTable.KPI, remark.kpi()).map(kpi -> new Remark(kpi, remark.text()))),
                Map.copyOf(figures),
                false));
    }

    private static Optional<Readings> ofModel(Optional<Focus> focus, String model) {
        return focus.map(known -> known.models().get(model));
    }
}
