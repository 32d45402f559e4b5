package dev.kvetch.storage.state;

import dev.kvetch.model.incident.SavedState;
import java.util.List;

/** Where a site's state is kept between starts. One thread at a time. */
public interface StateStore extends AutoCloseable {
    /** For a simulated fleet, or a command that is to leave nothing behind. */
    StateStore NONE = new StateStore() {
        @Override
        public SavedState found() {
            return SavedState.NONE;
        }

        @Override
        public void save(SavedState state) {}
    };

    /** What the last run left. */
    SavedState found();

    /** Returns once it is on the disk. A failure becomes a warning. */
    void save(SavedState state);

    /** Any thread may ask. */
    default List<String> warnings() {
        return List.of();
    }

    @Override
    default void close() {}
}
