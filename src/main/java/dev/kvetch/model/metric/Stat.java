package dev.kvetch.model.metric;

import java.util.Locale;

/** Which figure of a distribution is meant. Other readings have one figure, whichever is asked for. */
public enum Stat {
    MEAN(Double.NaN),
    P50(0.5),
    P95(0.95),
    P99(0.99),
    MAX(1);

    private final double quantile;

    Stat(double quantile) {
        this.quantile = quantile;
    }

    public double quantile() {
        return quantile;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
