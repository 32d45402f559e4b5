package dev.kvetch.runtime.pipeline;

import dev.kvetch.ingest.input.Input;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.observation.Observation;
import java.util.List;
import java.util.function.Supplier;

/** Hears what passes through a pipeline, on its thread, and must be quick. */
public interface Subscriber {
    /** Before the pipeline acts on it. */
    default void entered(Input entry) {}

    /** A replica's frame, or a GPU's. */
    default void observed(Observation observation) {}

    default void happened(Event event) {}

    /** After each entry, with the incidents as they stand and as they were at their worst. */
    default void judged(long time, Supplier<List<Incident>> now, Supplier<List<Incident>> atWorst) {}

    /** Waits, if it has fallen far behind. It may be called on any thread. */
    default void catchUp() {}

    /** What the operator should know about it, such as a full disk. */
    default List<String> warnings() {
        return List.of();
    }
}
