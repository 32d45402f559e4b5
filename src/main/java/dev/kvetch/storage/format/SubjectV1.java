package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.observation.Subject;
import dev.kvetch.model.topology.Device;
import dev.kvetch.model.topology.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A replica or a GPU. What it says about an unknown signal or cause is skipped. */
public record SubjectV1(
        @JsonProperty("name") String name,
        @JsonProperty("target") String target,
        @JsonProperty("profile") String profile,
        @JsonProperty("engine") String engine,
        @JsonProperty("engine_name") String engineName,
        @JsonProperty("model") String model,
        @JsonProperty("in_front_of") List<String> inFrontOf,
        @JsonProperty("device") Optional<DeviceV1> device,
        @JsonProperty("gpus") List<String> gpus,
        @JsonProperty("origins") Map<String, OriginV1> origins,
        @JsonProperty("lacking") Map<String, MissingV1> lacking,
        @JsonProperty("recorded") Map<String, String> recorded,
        @JsonProperty("remedies") Map<String, String> remedies,

        @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("placement")
        Optional<PlacementV1> placement)
        implements StoredRecord {
    public record DeviceV1(
            @JsonProperty("card") String card,
            @JsonProperty("instance") String instance,
            @JsonProperty("index") String index,
            @JsonProperty("model") String model,
            @JsonProperty("host") String host,
            @JsonProperty("slice") String slice,
            @JsonProperty("pods") Set<String> pods) {
        public static DeviceV1 from(Device gpu) {
            return new DeviceV1(
                    gpu.card(), gpu.instance(), gpu.index(), gpu.model(), gpu.host(), gpu.slice(), gpu.pods());
        }

        public Device toModel() {
            return new Device(card, instance, index, model, host, slice, pods);
        }
    }

    public record OriginV1(
            @JsonProperty("recorded") Optional<String> recorded,
            @JsonProperty("note") String note,
            @JsonProperty("series") List<String> series,
            @JsonProperty("promql") String promql,
            @JsonProperty("buckets_promql") String bucketsPromql,
            @JsonProperty("estimated") boolean estimated) {
        public static OriginV1 from(Origin origin, IdMapper ids) {
            return new OriginV1(
                    origin.recorded().map(when -> ids.id(IdTable.RECORDED, when)),
                    origin.note(),
                    origin.series(),
                    origin.promql(),
                    origin.bucketsPromql(),
                    origin.estimated());
        }

        public Origin toModel(IdMapper ids) {
            return new Origin(
                    recorded.flatMap(when -> ids.find(IdTable.RECORDED, when)),
                    note,
                    List.copyOf(series),
                    promql,
                    bucketsPromql,
                    estimated);
        }
    }

    public record MissingV1(
            @JsonProperty("reason") String reason,
            @JsonProperty("hint") String hint) {
        public static MissingV1 from(Reading.Missing missing, IdMapper ids) {
            return new MissingV1(ids.id(IdTable.REASON, missing.reason()), missing.hint());
        }

        public Optional<Reading.Missing> toModel(IdMapper ids) {
            return ids.find(IdTable.REASON, reason).map(known -> new Reading.Missing(known, hint));
        }
    }

    public static SubjectV1 from(Subject subject, IdMapper ids) {
        return new SubjectV1(
                subject.name(),
                subject.target(),
                subject.profile(),
                subject.engine(),
                subject.engineName(),
                subject.model(),
                subject.inFrontOf(),
                subject.device().map(DeviceV1::from),
                subject.gpus(),
                ids.toIds(IdTable.SIGNAL, subject.origins(), origin -> OriginV1.from(origin, ids)),
                ids.toIds(IdTable.SIGNAL, subject.lacking(), missing -> MissingV1.from(missing, ids)),
                ids.toIds(IdTable.SIGNAL, subject.recorded(), when -> ids.id(IdTable.RECORDED, when)),
                ids.toIds(IdTable.CAUSE, subject.remedies(), remedy -> remedy),
                PlacementV1.from(subject.placement(), ids));
    }

    public Subject toModel(IdMapper ids) {
        return new Subject(
                name,
                target,
                profile,
                engine,
                engineName,
                model,
                List.copyOf(inFrontOf),
                device.map(DeviceV1::toModel),
                List.copyOf(gpus),
                ids.fromIds(IdTable.SIGNAL, origins, origin -> Optional.of(origin.toModel(ids))),
                ids.fromIds(IdTable.SIGNAL, lacking, missing -> missing.toModel(ids)),
                ids.fromIds(IdTable.SIGNAL, recorded, when -> ids.find(IdTable.RECORDED, when)),
                ids.fromIds(IdTable.CAUSE, remedies, Optional::of),
                placement.map(stored -> stored.toPlacement(ids)).orElse(Placement.UNKNOWN));
    }
}
