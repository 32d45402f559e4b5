package dev.kvetch.model.capacity;

import dev.kvetch.model.metric.Reading;
import java.util.Optional;

/** A figure with the bounds that hold it, or the reason why there is none. */
public record Estimate(double value, double low, double high, Optional<Reading.Missing> missing) {
    /** The bounds are widened to hold the value. */
    public static Estimate of(double value, double low, double high) {
        return new Estimate(value, Math.min(low, value), Math.max(high, value), Optional.empty());
    }

    public static Estimate missing(Reading.Missing why) {
        return new Estimate(Double.NaN, Double.NaN, Double.NaN, Optional.of(why));
    }

    public boolean known() {
        return missing.isEmpty();
    }

    public Estimate times(double factor) {
        return new Estimate(value * factor, low * factor, high * factor, missing);
    }
}
