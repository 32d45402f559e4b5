package dev.kvetch.model.capacity;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.result.Bottleneck;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How many requests a second can be served.
 *
 * @param maxRate the most at all
 * @param sloRate the most inside the SLO; 0 when even a lone request misses it
 * @param limit what holds {@code maxRate} down
 * @param breaksFirst the latency that leaves the SLO first; empty when none does below {@code maxRate}
 */
public record Limits(Estimate maxRate, Estimate sloRate, Bottleneck.Kind limit, Optional<Kpi> breaksFirst) {
    public static Limits missing(Reading.Missing why) {
        return new Limits(Estimate.missing(why), Estimate.missing(why), Bottleneck.Kind.UNKNOWN, Optional.empty());
    }

    public Limits times(int replicas) {
        return new Limits(maxRate.times(replicas), sloRate.times(replicas), limit, breaksFirst);
    }

    /** Of one replica's limits: how many such replicas keep this rate inside the SLO. Empty when no number does. */
    public OptionalInt replicasFor(double rate) {
        return replicas(rate, sloRate.value());
    }

    /** The same at the low end of the interval. */
    public OptionalInt replicasToBeSure(double rate) {
        return replicas(rate, sloRate.low());
    }

    /** @param each what one replica serves */
    public static OptionalInt replicas(double rate, double each) {
        return each > 0 && rate >= 0
                ? OptionalInt.of((int) Math.max(1, Math.ceil(rate / each - 1e-9)))
                : OptionalInt.empty();
    }
}
