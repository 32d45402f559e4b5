package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A replica's counters at first contact. */
public record LifetimeV1(
        @JsonProperty("replica") String replica,
        @JsonProperty("counted") FrameV1 counted) implements StoredRecord {
    /** @throws IllegalArgumentException when the parts of its frame do not fit together */
    public LifetimeV1 checked() {
        var unused = counted.frame();
        return this;
    }
}
