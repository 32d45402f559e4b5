package dev.kvetch.ui.state;

import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.status.GpuTrends;
import dev.kvetch.model.status.Review;
import dev.kvetch.runtime.query.HistoryReader;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;

/**
 * The questions that a screen may ask of the past. They block, so they belong on a worker's thread.
 */
public final class StoredPast {
    private final HistoryReader history;

    private StoredPast(HistoryReader history) {
        this.history = history;
    }

    /** Empty while the console is not connected. */
    public static Optional<StoredPast> of(Connection connection) {
        return connection.history().map(StoredPast::new);
    }

    /** With their models worked out, so that the window can read them without waiting. */
    public List<Pool> pools(Span span) {
        List<Pool> pools = history.pools(span);
        pools.forEach(pool -> pool.fit().get());
        return pools;
    }

    public GpuTrends gpuTrends(Span span) {
        return history.gpuTrends(span);
    }

    /** @see HistoryReader#review */
    public Review review(Span span, boolean byPeriod, DoubleConsumer progress) {
        return history.review(span, byPeriod, progress);
    }
}
