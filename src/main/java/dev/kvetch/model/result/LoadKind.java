package dev.kvetch.model.result;

import java.math.BigDecimal;
import java.util.Locale;

/** How a sweep sets its load. */
public enum LoadKind {
    /** So many requests are kept in flight. */
    CONCURRENCY("Concurrency"),
    /** Requests arrive at random times at a fixed mean rate, whether or not earlier ones have ended. */
    RATE("Arrival rate"),
    /** Requests arrive at the times of a trace, played so many times as fast. */
    SPEED("Replay speed");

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

    /** Whether requests arrive however slow the server is, so that a queue can grow without end. */
    public boolean isOpen() {
        return this != CONCURRENCY;
    }

    public String format(double load) {
        String plain = BigDecimal.valueOf(load).stripTrailingZeros().toPlainString();
        return switch (this) {
            case CONCURRENCY -> Math.round(load) + " at once";
            case RATE -> plain + " /s";
            case SPEED -> plain + "× speed";
        };
    }
}
