package dev.kvetch.diagnosis.baseline;

import dev.kvetch.diagnosis.threshold.Noise;
import dev.kvetch.model.cause.Fact;
import dev.kvetch.model.kpi.Quantity;

/**
 * A quantity now against its healthy level.
 *
 * @param noise by how much, in natural logarithms, chance alone moves their ratio (one standard deviation)
 */
public record Shift(Quantity quantity, Fact.Figure before, Fact.Figure now, double noise) {

    public static Shift unknown(Quantity quantity) {
        return new Shift(quantity, Fact.Figure.UNKNOWN, Fact.Figure.UNKNOWN, Double.NaN);
    }

    public double ratio() {
        return now.value() / before.value();
    }

    public boolean known() {
        return Double.isFinite(ratio()) && Double.isFinite(noise);
    }

    /** Both large and beyond chance. */
    public boolean roseBy(double factor) {
        return known() && ratio() >= factor && Math.log(ratio()) >= Noise.SIGNIFICANT_SIGMAS * noise;
    }

    /** The logarithm of the rise, less what chance may have added. Causes are ranked by it. */
    public double sureRise() {
        return known() ? Math.log(ratio()) - Noise.RANKING_SIGMAS * noise : Double.NEGATIVE_INFINITY;
    }

    public Fact moved() {
        return new Fact.Moved(quantity, before, now);
    }

    public Fact held() {
        return new Fact.Held(quantity, before, now);
    }
}
