package dev.kvetch.model.metric;

import java.util.Locale;

/** When an engine records a series. Diagnosis needs it, because a late series says nothing about the present. */
public enum Recorded {
    STEP("at every engine step"),
    ARRIVE("when a request arrives"),
    ADMIT("when a request leaves the queue"),
    FIRST("at a request's first token"),
    CHUNK("at each output"),
    FINISH("when a request ends, so it lags by the rest of the request's life"),
    PERIODIC("every few seconds"),
    START("once, at start");

    private final String words;

    Recorded(String words) {
        this.words = words;
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String words() {
        return words;
    }
}
