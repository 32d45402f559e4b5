package dev.kvetch.model.cause;

/** The ways in which users are hurt, in the order in which they make the headline. */
public enum SymptomKind {
    STALL,
    ERRORS,
    SLO,
    FREEZES,
    QUEUE,
    KV,
    MEMORY,
    /** Inside the SLO, and clearly worse than the baseline. */
    SLOWER,
    /** Nobody is hurt yet, but the KV cache is about to be full. */
    FORECAST;

    public boolean breaksALimit() {
        return this != SLOWER && this != FORECAST;
    }
}
