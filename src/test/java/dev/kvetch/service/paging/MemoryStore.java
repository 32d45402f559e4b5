package dev.kvetch.service.paging;

import dev.kvetch.model.incident.SavedState;
import dev.kvetch.present.wording.IncidentWording;
import dev.kvetch.storage.format.FormatJson;
import dev.kvetch.storage.format.StateV1;
import dev.kvetch.storage.state.StateStore;
import java.util.concurrent.atomic.AtomicReference;

/** Keeps the state as the text that the file would hold, so that hundreds of restarts need no disk. */
class MemoryStore implements StateStore {
    private final AtomicReference<String> disk;

    MemoryStore(AtomicReference<String> disk) {
        this.disk = disk;
    }

    @Override
    public SavedState found() {
        return disk.get() == null
                ? SavedState.NONE
                : FormatJson.read(disk.get(), StateV1.class).toModel();
    }

    @Override
    public void save(SavedState state) {
        disk.set(FormatJson.text(StateV1.from(state, IncidentWording::sentences)));
    }
}
