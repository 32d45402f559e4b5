package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.status.GpuStatus;
import dev.kvetch.storage.format.SubjectV1;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** @param head absent when it is that of the GPU at the same place in the message before, whose frames it then goes on from */
record GpuV1(
        @JsonProperty("head") Optional<HeadV1> head,
        @JsonProperty("readings") ReadingsV1 readings,
        @JsonProperty("sources") Optional<SourcesV1> sources,
        @JsonProperty("age") OptionalDouble age,
        @JsonProperty("power_limit") OptionalDouble powerLimit) {
    record HeadV1(
            @JsonProperty("device") SubjectV1.DeviceV1 device,
            @JsonProperty("target") String target,
            @JsonProperty("replicas") List<String> replicas) {
        static HeadV1 from(GpuStatus gpu) {
            return new HeadV1(SubjectV1.DeviceV1.from(gpu.device()), gpu.target(), gpu.replicas());
        }
    }

    static List<GpuV1> from(List<GpuStatus> gpus, List<GpuStatus> before, TablesV1.Writer tables) {
        return IntStream.range(0, gpus.size())
                .mapToObj(place -> {
                    GpuStatus gpu = gpus.get(place);
                    HeadV1 head = HeadV1.from(gpu);
                    Optional<GpuStatus> last = place < before.size()
                                    && HeadV1.from(before.get(place)).equals(head)
                            ? Optional.of(before.get(place))
                            : Optional.empty();
                    return new GpuV1(
                            Optional.of(head).filter(changed -> last.isEmpty()),
                            ReadingsV1.from(gpu.readings(), last.map(GpuStatus::readings), tables),
                            SourcesV1.from(gpu.sources(), gpu.readings(), last.map(GpuStatus::sources), tables),
                            gpu.age(),
                            gpu.powerLimit());
                })
                .toList();
    }

    static List<GpuStatus> toModel(List<GpuV1> gpus, List<GpuStatus> before, TablesV1.Read tables) {
        return IntStream.range(0, gpus.size())
                .mapToObj(place -> {
                    GpuV1 gpu = gpus.get(place);
                    Optional<GpuStatus> last = gpu.head.isEmpty() ? Optional.of(before.get(place)) : Optional.empty();
                    HeadV1 head = gpu.head.orElseGet(() -> HeadV1.from(last.orElseThrow()));
                    Readings read = gpu.readings.toModel(last.map(GpuStatus::readings), tables);
                    return new GpuStatus(
                            head.device.toModel(),
                            head.target,
                            head.replicas,
                            read,
                            SourcesV1.toModel(gpu.sources, read, last.map(GpuStatus::sources), tables),
                            gpu.age,
                            gpu.powerLimit);
                })
                .toList();
    }
}
