package dev.kvetch.diagnosis.feature;

import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.topology.Placement;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What has happened to a replica.
 *
 * @param began when the first symptom showed
 * @param started when it last came up, whether it was new or restarted. Empty if that was before watching began.
 * @param paused when it was last idle for a while. Light but steady traffic has only short idle moments.
 * @param changes the settings that last changed
 */
public record Course(
        Placement placement,
        long began,
        Optional<Outage> outage,
        OptionalLong started,
        OptionalLong paused,
        Optional<Changes> changes) {
    public record Changes(long time, List<Fact.Setting> settings) {}
}
