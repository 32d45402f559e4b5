package dev.kvetch.runtime.feed;

import dev.kvetch.model.incident.Alert;
import dev.kvetch.runtime.pipeline.PipelineEvent;
import java.util.List;
import java.util.function.Consumer;

/** Gets every event that it wants, in order, on a thread of its own. It may block, and holds up nobody else by that. */
public interface Subscriber {
    void accept(PipelineEvent event);

    /** Called on the runner's thread, so it looks at no more than the kind of event. */
    boolean wants(PipelineEvent event);

    /** Called whenever no more events wait, which is the moment to flush. */
    default void afterBatch() {}

    /** Whether it keeps what commands do. A command is then done only once it has had the command's events. */
    default boolean stores() {
        return false;
    }

    /** How many events may wait. Beyond that, scrapes and frames are dropped with a warning. */
    default int capacity() {
        return 20_000;
    }

    /** What that warning calls it, such as "The history". */
    default String name() {
        return "A subscriber";
    }

    /** What the operator should know about it, such as a full disk. Any thread may ask. */
    default List<String> warnings() {
        return List.of();
    }

    /** Called after its last event. */
    default void finish() {}

    static Subscriber ofAlerts(Consumer<Alert> each) {
        return new Subscriber() {
            @Override
            public boolean wants(PipelineEvent event) {
                return event instanceof PipelineEvent.Alerted alerted
                        && !alerted.due().isEmpty();
            }

            @Override
            public void accept(PipelineEvent event) {
                ((PipelineEvent.Alerted) event).due().forEach(each);
            }
        };
    }
}
