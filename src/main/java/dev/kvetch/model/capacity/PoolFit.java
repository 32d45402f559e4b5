package dev.kvetch.model.capacity;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * A pool's model and its limits, as of one moment. Working them out takes some tens of milliseconds, so it is done
 * only once somebody asks, and on their thread. Thread-safe.
 */
public final class PoolFit {
    /**
     * @param learnt empty while the data cannot give it. The limits then say why.
     * @param limits of one replica, with the requests that were seen
     */
    public record Result(Optional<ReplicaModel> learnt, Limits limits) {}

    private final Supplier<Result> work;
    private volatile Optional<Result> result = Optional.empty();

    public PoolFit(Supplier<Result> work) {
        this.work = work;
    }

    public static PoolFit of(Result known) {
        PoolFit fit = new PoolFit(() -> known);
        fit.result = Optional.of(known);
        return fit;
    }

    /** Whether {@link #get} returns at once. */
    public boolean isReady() {
        return result.isPresent();
    }

    public synchronized Result get() {
        if (result.isEmpty()) {
            result = Optional.of(work.get());
        }
        return result.orElseThrow();
    }
}
