package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** What {@code kvetch doctor --json} prints. */
public record DoctorJson(
        @JsonProperty("ok") boolean ok,
        @JsonProperty("checks") List<Check> checks) {
    public record Check(
            @JsonProperty("check") String check,
            @JsonProperty("state") String state,
            @JsonProperty("detail") String detail) {}
}
