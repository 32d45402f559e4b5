package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.StoredLabels;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import dev.kvetch.model.topology.Role;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.LineV1;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** @param head absent when it is that of the replica at the same place in the message before */
record ReplicaV1(
        @JsonProperty("head") Optional<HeadV1> head,
        @JsonProperty("readings") ReadingsV1 readings,
        @JsonProperty("sources") Optional<SourcesV1> sources,

        @JsonProperty("ranks") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<ReplicaV1> ranks) {
    /** All that seldom changes. */
    record HeadV1(
            @JsonProperty("name") String name,
            @JsonProperty("target") String target,
            @JsonProperty("engine") String engine,
            @JsonProperty("engine_name") String engineName,
            @JsonProperty("model") String model,
            @JsonProperty("health") String health,
            @JsonProperty("gpus") List<String> gpus,
            @JsonProperty("problem") Optional<LineV1.ProblemV1> problem,
            @JsonProperty("warnings") List<String> warnings,
            @JsonProperty("summarised") boolean summarised,
            @JsonProperty("suspected") Optional<String> suspected,
            @JsonProperty("part") Optional<PartV1> part,
            @JsonProperty("own_labels") String ownLabels,
            @JsonProperty("group_labels") String groupLabels) {
        static HeadV1 from(ReplicaStatus replica, IdMapper ids) {
            return new HeadV1(
                    replica.name(),
                    replica.target(),
                    replica.engine(),
                    replica.engineName(),
                    replica.model(),
                    ids.id(IdTable.HEALTH, replica.health()),
                    replica.gpus(),
                    replica.problem().map(problem -> LineV1.ProblemV1.from(problem, ids)),
                    replica.warnings(),
                    replica.summarised(),
                    replica.suspected().map(suspicion -> ids.id(IdTable.SUSPICION, suspicion)),
                    replica.part().map(part -> PartV1.from(part, ids)),
                    replica.sources().stored().own(),
                    replica.sources().stored().group());
        }
    }

    record PartV1(
            @JsonProperty("profile") String profile,
            @JsonProperty("in_front_of") List<String> inFrontOf,
            @JsonProperty("canary_only") boolean canaryOnly,
            @JsonProperty("role") String role,
            @JsonProperty("rank_of") Optional<String> rankOf,
            @JsonProperty("labels") Map<String, String> labels,
            @JsonProperty("settings") Map<String, String> settings) {
        static PartV1 from(Replica part, IdMapper ids) {
            Placement placement = part.placement();
            return new PartV1(
                    part.profile(),
                    part.inFrontOf(),
                    part.canaryOnly(),
                    ids.id(IdTable.ROLE, placement.role()),
                    placement.rankOf(),
                    placement.labels(),
                    placement.settings());
        }

        Replica toModel(String name, String model, IdMapper ids) {
            return new Replica(
                    name,
                    model,
                    profile,
                    inFrontOf,
                    canaryOnly,
                    new Placement(ids.find(IdTable.ROLE, role).orElse(Role.BOTH), rankOf, labels, settings));
        }
    }

    static List<ReplicaV1> from(List<ReplicaStatus> replicas, List<ReplicaStatus> before, TablesV1.Writer tables) {
        Map<String, ReplicaStatus> known = byName(before);
        return IntStream.range(0, replicas.size())
                .mapToObj(place -> {
                    ReplicaStatus replica = replicas.get(place);
                    Optional<ReplicaStatus> last = Optional.ofNullable(known.get(replica.name()));
                    boolean sameHead =
                            place < before.size() && head(before.get(place)).equals(head(replica));
                    return new ReplicaV1(
                            sameHead ? Optional.empty() : Optional.of(HeadV1.from(replica, tables.ids)),
                            ReadingsV1.from(replica.readings(), last.map(ReplicaStatus::readings), tables),
                            SourcesV1.from(
                                    replica.sources(), replica.readings(), last.map(ReplicaStatus::sources), tables),
                            from(replica.ranks(), last.map(ReplicaStatus::ranks).orElse(List.of()), tables));
                })
                .toList();
    }

    static List<ReplicaStatus> toModel(List<ReplicaV1> replicas, List<ReplicaStatus> before, TablesV1.Read tables) {
        Map<String, ReplicaStatus> known = byName(before);
        return IntStream.range(0, replicas.size())
                .mapToObj(place -> replicas.get(place)
                        .toModel(
                                replicas.get(place).head.orElseGet(() -> HeadV1.from(before.get(place), tables.ids())),
                                known,
                                tables))
                .toList();
    }

    private ReplicaStatus toModel(HeadV1 its, Map<String, ReplicaStatus> known, TablesV1.Read tables) {
        IdMapper ids = tables.ids();
        Optional<ReplicaStatus> last = Optional.ofNullable(known.get(its.name));
        Readings read = readings.toModel(last.map(ReplicaStatus::readings), tables);
        return new ReplicaStatus(
                its.name,
                its.target,
                its.engine,
                its.engineName,
                its.model,
                ids.find(IdTable.HEALTH, its.health).orElse(Health.UNKNOWN),
                read,
                SourcesV1.toModel(sources, read, last.map(ReplicaStatus::sources), tables)
                        .under(new StoredLabels(its.ownLabels, its.groupLabels)),
                its.gpus,
                its.problem.map(problem -> problem.toModel(ids)),
                its.warnings,
                its.summarised,
                its.suspected.flatMap(suspicion -> ids.find(IdTable.SUSPICION, suspicion)),
                its.part.map(part -> part.toModel(its.name, its.model, ids)),
                toModel(ranks, last.map(ReplicaStatus::ranks).orElse(List.of()), tables));
    }

    private static List<Object> head(ReplicaStatus replica) {
        return List.of(
                replica.name(),
                replica.target(),
                replica.engine(),
                replica.engineName(),
                replica.model(),
                replica.health(),
                replica.gpus(),
                replica.problem(),
                replica.warnings(),
                replica.summarised(),
                replica.suspected(),
                replica.part(),
                replica.sources().stored());
    }

    private static Map<String, ReplicaStatus> byName(List<ReplicaStatus> replicas) {
        return replicas.stream()
                .collect(Collectors.toMap(ReplicaStatus::name, replica -> replica, (one, other) -> one));
    }
}
