package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Problem;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.model.status.TargetStatus;
import dev.kvetch.model.topology.Device;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of {@code kvetch watch --json}. */
public record SnapshotJson(
        @JsonProperty("t") long time,
        @JsonProperty("scrapes") long scrapes,
        @JsonProperty("failed_scrapes") long failedScrapes,
        @JsonProperty("warnings") List<String> warnings,
        @JsonProperty("targets") List<TargetJson> targets,
        @JsonProperty("replicas") List<ReplicaJson> replicas,
        @JsonProperty("gpus") List<GpuJson> gpus,
        @JsonProperty("incidents") List<IncidentJson> incidents,
        @JsonProperty("events") List<EventJson> events) {
    private static final long RECENT_MILLIS = 60_000;

    record TargetJson(
            @JsonProperty("name") String name,
            @JsonProperty("kind") Optional<String> kind,
            @JsonProperty("error") Optional<String> error,
            @JsonProperty("malformed_lines") long malformedLines,
            @JsonProperty("scrape_seconds") double scrapeSeconds,
            @JsonProperty("warnings") List<String> warnings) {
        static TargetJson of(TargetStatus target) {
            return new TargetJson(
                    target.name(),
                    Json.unlessEmpty(target.kind()),
                    target.problem().map(Problem::message),
                    target.malformedLines(),
                    target.scrapeSeconds(),
                    target.warnings());
        }
    }

    record ReplicaJson(
            @JsonProperty("name") String name,
            @JsonProperty("engine") String engine,
            @JsonProperty("model") Optional<String> model,
            @JsonProperty("health") String health,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("error")
            Optional<String> error,

            @JsonProperty("gpus") List<String> gpus,
            @JsonProperty("warnings") List<String> warnings,
            @JsonProperty("role") Optional<String> role,
            @JsonProperty("labels") Map<String, String> labels,
            @JsonProperty("settings") Map<String, String> settings,
            @JsonProperty("kpis") Map<String, ReadingJson> kpis,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("ranks")
            List<RankJson> ranks) {
        static ReplicaJson of(ReplicaStatus replica) {
            return new ReplicaJson(
                    replica.name(),
                    replica.engine(),
                    Json.unlessEmpty(replica.model()),
                    Json.id(replica.health()),
                    replica.problem().map(Problem::message),
                    replica.gpus(),
                    replica.warnings(),
                    replica.part().map(part -> part.role().id()),
                    replica.placement().labels(),
                    replica.placement().settings(),
                    ReadingJson.of(replica.readings(), List.of(Kpi.values())),
                    Json.each(replica.ranks(), RankJson::of));
        }
    }

    record RankJson(
            @JsonProperty("name") String name,
            @JsonProperty("kpis") Map<String, ReadingJson> kpis) {
        static RankJson of(ReplicaStatus rank) {
            return new RankJson(
                    rank.name(),
                    ReadingJson.of(
                            rank.readings(),
                            Stream.of(Kpi.values())
                                    .filter(kpi -> !(rank.readings().get(kpi) instanceof Reading.Missing missing)
                                            || missing.reason() != Reading.Reason.NOT_EXPOSED)
                                    .toList()));
        }
    }

    record GpuJson(
            @JsonProperty("id") String id,
            @JsonProperty("model") Optional<String> model,
            @JsonProperty("host") Optional<String> host,
            @JsonProperty("index") Optional<String> index,
            @JsonProperty("mig_instance") Optional<String> migInstance,
            @JsonProperty("mig_profile") Optional<String> migProfile,
            @JsonProperty("pods") List<String> pods,
            @JsonProperty("replicas") List<String> replicas,
            @JsonProperty("age") double age,
            @JsonProperty("kpis") Map<String, ReadingJson> kpis) {
        static GpuJson of(GpuStatus gpu) {
            Device device = gpu.device();
            return new GpuJson(
                    device.id(),
                    Json.unlessEmpty(device.model()),
                    Json.unlessEmpty(device.host()),
                    Json.unlessEmpty(device.index()),
                    Json.unlessEmpty(device.instance()),
                    Json.unlessEmpty(device.slice()),
                    List.copyOf(device.pods()),
                    gpu.replicas(),
                    gpu.age().orElse(Double.NaN),
                    ReadingJson.of(gpu.readings(), Kpi.in(Kpi.Group.GPU)));
        }
    }

    record EventJson(
            @JsonProperty("t") long time,
            @JsonProperty("source") String source,
            @JsonProperty("kind") String kind,
            @JsonProperty("text") String text,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("by")
            String by) {
        static EventJson of(Event event) {
            return new EventJson(event.time(), event.source(), Json.id(event.kind()), event.text(), event.by());
        }
    }

    public static SnapshotJson of(Snapshot snapshot) {
        return new SnapshotJson(
                snapshot.time(),
                snapshot.scrapes(),
                snapshot.failedScrapes(),
                snapshot.warnings(),
                Json.each(snapshot.targets(), TargetJson::of),
                Json.each(snapshot.replicas(), ReplicaJson::of),
                Json.each(snapshot.gpus(), GpuJson::of),
                Json.each(snapshot.openIncidents(), IncidentJson::of),
                snapshot.events().stream()
                        .filter(event -> snapshot.time() - event.time() <= RECENT_MILLIS)
                        .map(EventJson::of)
                        .toList());
    }
}
