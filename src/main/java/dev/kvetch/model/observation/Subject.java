package dev.kvetch.model.observation;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Exposure;
import dev.kvetch.model.metric.Origin;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.topology.Device;
import dev.kvetch.model.topology.Placement;
import dev.kvetch.model.topology.Replica;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A replica or a GPU, and all that is needed to read its frames once its server is gone.
 *
 * @param name a GPU's is its id
 * @param profile the id of the profile that it was read by
 * @param inFrontOf the profiles whose requests it counts a second time
 * @param device present for a GPU
 * @param gpus the ids of a replica's GPUs
 * @param lacking why it does not give a signal, where that is known
 * @param recorded the signals that the engine itself gives, and when it records each
 * @param remedies this engine's own advice for each cause
 */
public record Subject(
        String name,
        String target,
        String profile,
        String engine,
        String engineName,
        String model,
        List<String> inFrontOf,
        Optional<Device> device,
        List<String> gpus,
        Map<Signal, Origin> origins,
        Map<Signal, Reading.Missing> lacking,
        Map<Signal, Recorded> recorded,
        Map<Cause, String> remedies,
        Placement placement) {

    public Replica replica() {
        return new Replica(name, model, profile, inFrontOf, canaryOnly(), placement);
    }

    /** With the other's tables where they are equal. They are most of a subject, and a fleet's replicas have the same. */
    public Subject sharingWith(Subject other) {
        return new Subject(
                name,
                target,
                profile,
                engine,
                engineName,
                model,
                inFrontOf,
                device,
                gpus,
                either(origins, other.origins),
                either(lacking, other.lacking),
                recorded,
                either(remedies, other.remedies),
                placement);
    }

    private static <T> T either(T own, T other) {
        return own.equals(other) ? other : own;
    }

    public Exposure exposure() {
        return new Exposure(origins, lacking);
    }

    /** Whether it is only the few figures by which a Prometheus ranks it, which are too coarse to diagnose. */
    public boolean summaryOnly() {
        return profile.equals("summary");
    }

    /** Whether it has no metrics of its own, and only a canary measures it. */
    public boolean canaryOnly() {
        return profile.equals("canary");
    }
}
