package dev.kvetch.ui.state;

import java.util.OptionalInt;

/** The screens, in the order of the sidebar. */
public enum Page {
    OVERVIEW("Overview"),
    METRICS("Metrics"),
    FLEET("Fleet"),
    GPUS("GPUs"),
    PROBE("Probe"),
    CAPACITY("Capacity"),
    REVIEW("Review"),
    INCIDENTS("Incidents"),
    TRAINING("Training"),
    SETTINGS("Settings");

    private final String title;

    Page(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public boolean actsNow() {
        return this == PROBE || this == CAPACITY || this == TRAINING;
    }

    /** Whether it shows one scope over a range of time. */
    public boolean hasCharts() {
        return this == OVERVIEW || this == METRICS;
    }

    /** The digit that opens it with Ctrl. There are ten digits, so any later screen has none. */
    public OptionalInt digit() {
        return ordinal() < 10 ? OptionalInt.of((ordinal() + 1) % 10) : OptionalInt.empty();
    }
}
