package dev.kvetch.model.kpi;

/** How a replica or a figure stands, from best to worst. Unknown ranks below fine: it is never healthy. */
public enum Health {
    FINE("Fine"),
    UNKNOWN("Unknown"),
    WARNING("Warning"),
    CRITICAL("Critical");

    private final String word;

    Health(String word) {
        this.word = word;
    }

    public static Health of(Severity severity) {
        return switch (severity) {
            case INFO -> FINE;
            case WARNING -> WARNING;
            case CRITICAL -> CRITICAL;
        };
    }

    public String word() {
        return word;
    }

    public boolean abnormal() {
        return this == WARNING || this == CRITICAL;
    }
}
