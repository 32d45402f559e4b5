package dev.kvetch.model.status;

import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Sources;
import dev.kvetch.model.topology.Device;
import java.util.List;
import java.util.OptionalDouble;

/**
 * A GPU as it stands now.
 *
 * @param age seconds since the exporter last refreshed its values; empty until a refresh has been seen
 * @param powerLimit in watts
 */
public record GpuStatus(
        Device device,
        String target,
        List<String> replicas,
        Readings readings,
        Sources sources,
        OptionalDouble age,
        OptionalDouble powerLimit) {
    public String name() {
        return device.name(target);
    }
}
