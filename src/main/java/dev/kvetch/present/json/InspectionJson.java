package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.TargetStatus;
import java.util.List;
import java.util.Optional;

/** What {@code kvetch inspect --json} prints. */
public record InspectionJson(
        @JsonProperty("engine") Optional<String> engine,
        @JsonProperty("kind") String kind,
        @JsonProperty("replicas") List<SnapshotJson.ReplicaJson> replicas,
        @JsonProperty("gpus") List<SnapshotJson.GpuJson> gpus,
        @JsonProperty("malformed_lines") long malformedLines,
        @JsonProperty("warnings") List<String> warnings) {
    public static InspectionJson of(
            Optional<String> engine,
            TargetStatus target,
            List<ReplicaStatus> replicas,
            List<GpuStatus> gpus,
            List<String> warnings) {
        return new InspectionJson(
                engine,
                target.kind(),
                Json.each(replicas, SnapshotJson.ReplicaJson::of),
                Json.each(gpus, SnapshotJson.GpuJson::of),
                target.malformedLines(),
                warnings);
    }
}
