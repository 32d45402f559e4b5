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

    /**
     * All that diagnosis needs, for a third of the work.
     *
     * @param sloRate the value of that limit, or NaN
     * @param limits does the rest, which is their intervals
     */
    public record BestGuess(Optional<ReplicaModel> learnt, double sloRate, Supplier<Limits> limits) {
        public static BestGuess of(Result known) {
            return new BestGuess(known.learnt(), known.limits().sloRate().value(), known::limits);
        }

        public boolean capUnknown() {
            return learnt.filter(model -> !model.cap().known()).isPresent();
        }
    }

    private Supplier<BestGuess> work;
    private volatile Optional<Result> result = Optional.empty();

    public PoolFit(Supplier<BestGuess> work) {
        this.work = work;
    }

    public static PoolFit of(Result known) {
        PoolFit fit = new PoolFit(() -> BestGuess.of(known));
        fit.result = Optional.of(known);
        return fit;
    }

    /** Whether {@link #get} returns at once. */
    public boolean isReady() {
        return result.isPresent();
    }

    public synchronized BestGuess bestGuess() {
        BestGuess guess = work.get();
        work = () -> guess;
        return guess;
    }

    public synchronized Result get() {
        if (result.isEmpty()) {
            BestGuess guess = bestGuess();
            Result whole = new Result(guess.learnt(), guess.limits().get());
            // This lets go of the samples and the runs behind it.
            work = () -> BestGuess.of(whole);
            result = Optional.of(whole);
        }
        return result.orElseThrow();
    }
}
