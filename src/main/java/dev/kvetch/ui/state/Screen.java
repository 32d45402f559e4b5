package dev.kvetch.ui.state;

import dev.kvetch.model.status.Snapshot;
import javafx.scene.Node;

/** One page of the console. Only the page in view is given snapshots. */
public interface Screen {
    Node node();

    /** The snapshot has a focus. It may be the same as last time, when something else has changed. */
    void show(Snapshot snapshot);

    /** Called when it comes into view, after {@link #show}. */
    default void opened() {}
}
