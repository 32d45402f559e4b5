package dev.kvetch.model.capacity;

import java.util.List;

/**
 * All that has been learnt about the replicas of one pool, and that a prediction needs.
 *
 * @param draws other costs that the data allow as well; an interval comes from their spread
 * @param kvTokens the size of the KV cache; NaN when the engine does not tell
 * @param ranks the batches that one replica runs side by side, each with its share of the cap and the cache
 * @param frontEndSeconds the part of TTFT that is spent outside the batch
 * @param seenBatch the batch of one rank up to which the cost has been measured
 * @param seconds how long the replicas were watched, added up
 */
public record ReplicaModel(
        StepCost cost,
        List<StepCost> draws,
        RequestMix mix,
        BatchCap cap,
        double kvTokens,
        int ranks,
        double frontEndSeconds,
        double seenBatch,
        double seconds) {
    public ReplicaModel withCap(BatchCap other) {
        return new ReplicaModel(cost, draws, mix, other, kvTokens, ranks, frontEndSeconds, seenBatch, seconds);
    }

    /** @param requests of one rank, as an engine's flag gives it */
    public ReplicaModel withStatedCap(int requests) {
        return withCap(new BatchCap(requests * ranks, BatchCap.Source.STATED));
    }

    public ReplicaModel withFrontEnd(double delay) {
        return new ReplicaModel(cost, draws, mix, cap, kvTokens, ranks, delay, seenBatch, seconds);
    }
}
