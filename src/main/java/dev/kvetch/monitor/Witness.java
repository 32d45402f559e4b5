package dev.kvetch.monitor;

import dev.kvetch.model.Event;
import dev.kvetch.model.Incident;
import dev.kvetch.model.Observation;
import dev.kvetch.source.Entry;
import java.util.List;
import java.util.function.Supplier;

/** Hears what passes through a pipeline, on its thread, and must be quick. */
public interface Witness {
    /** Before the pipeline acts on it. */
    default void entered(Entry entry) {}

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
