package dev.kvetch.ui.state;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.status.Snapshot;
import java.util.List;

/** Has the pools' models worked out away from the window's thread. Until they are, the last ones stand. */
final class ReadyPools {
    private final LatestJob<List<Pool>> job;
    private List<Pool> asked = List.of();
    private List<Pool> ready = List.of();

    ReadyPools(Background background, Notices notices, Runnable onReady) {
        job = new LatestJob<>(
                background,
                pools -> {
                    ready = pools;
                    onReady.run();
                },
                notices::show);
    }

    void take(List<Pool> pools) {
        if (pools.equals(asked)) {
            return;
        }
        asked = pools;
        if (pools.stream().allMatch(pool -> pool.fit().isReady())) {
            job.drop();
            ready = pools;
        } else {
            job.start(() -> {
                pools.forEach(pool -> pool.fit().get());
                return pools;
            });
        }
    }

    /** With pools that can be read without waiting. */
    Snapshot in(Snapshot snapshot) {
        return snapshot.withPools(ready);
    }
}
