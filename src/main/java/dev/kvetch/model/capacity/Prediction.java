package dev.kvetch.model.capacity;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The answer to a what-if. A figure that the question left out is the one that was seen, or else NaN.
 *
 * @param limits of all the replicas in the question together
 * @param batch the mean number of requests that run on one replica; NaN when there is no answer
 * @param curve the latencies at other rates, ascending. It may be empty.
 */
public record Prediction(
        Pool pool,
        double rate,
        int replicas,
        double promptTokens,
        double outputTokens,
        double hitRate,
        Optional<BatchCap> cap,
        Latency ttft,
        Latency itl,
        Limits limits,
        OptionalInt replicasNeeded,
        OptionalInt replicasToBeSure,
        double batch,
        Set<Caveat> caveats,
        List<Point> curve) {
    public record Latency(Estimate mean, Estimate p95) {}

    public record Point(double rate, Latency ttft, Latency itl) {}

    /** What an answer rests on, or where it leaves the data behind. */
    public enum Caveat {
        /** The rate is more than can be served, so the latencies are those of the first ten minutes. */
        OVERLOADED,
        /** A replica has a fault of its own, and the answer is for when it has none. */
        FAULTY,
        /** The rate that was seen fits, and that of its busiest minute does not. */
        PEAK_TOO_HIGH,
        CAP_UNKNOWN,
        KV_UNKNOWN,
        LARGER_BATCH,
        OTHER_LENGTHS,
        /** The prompts are longer than those that were seen, and the added tokens are taken to miss the cache. */
        ADDED_TOKENS_MISS,
        BURSTY,
        UNEVEN;

        public String id() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Prediction withCurve(List<Point> points) {
        return new Prediction(
                pool,
                rate,
                replicas,
                promptTokens,
                outputTokens,
                hitRate,
                cap,
                ttft,
                itl,
                limits,
                replicasNeeded,
                replicasToBeSure,
                batch,
                caveats,
                points);
    }

    public boolean extrapolated() {
        return caveats.contains(Caveat.LARGER_BATCH) || caveats.contains(Caveat.OTHER_LENGTHS);
    }
}
