package dev.kvetch.model.result;

import java.math.BigDecimal;
import java.util.Locale;

/** How a sweep sets its load. */
public enum LoadKind {
    /** So many requests are kept in flight. */
    CONCURRENCY("Concurrency"),
    /** Requests arrive at random times at a fixed mean rate, whether or not earlier ones have ended. */
    RATE("Arrival rate");

    private final String label;

    LoadKind(String label) {
        this.label = label;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String label() {
        return label;
    }

    public String format(double load) {
        return this == RATE
                ? BigDecimal.valueOf(load).stripTrailingZeros().toPlainString() + " /s"
                : Math.round(load) + " at once";
    }
}
