package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.capacity.Estimate;

/** A figure with its bounds, or the reason why there is none. */
sealed interface EstimateJson {
    record Known(
            @JsonProperty("value") double value,
            @JsonProperty("low") double low,
            @JsonProperty("high") double high) implements EstimateJson {}

    record Missing(
            @JsonProperty("missing") String missing,
            @JsonProperty("hint") String hint) implements EstimateJson {}

    static EstimateJson of(Estimate estimate) {
        return estimate.missing()
                .<EstimateJson>map(why -> new Missing(why.reason().id(), why.hint()))
                .orElse(new Known(estimate.value(), estimate.low(), estimate.high()));
    }
}
