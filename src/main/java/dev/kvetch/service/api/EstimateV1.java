package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import java.util.Optional;

/** A figure with its bounds, or the reason why there is none. */
record EstimateV1(
        @JsonProperty("value") double value,
        @JsonProperty("low") double low,
        @JsonProperty("high") double high,
        @JsonProperty("missing") Optional<String> missing,
        @JsonProperty("hint") Optional<String> hint) {
    static EstimateV1 from(Estimate estimate, IdMapper ids) {
        return new EstimateV1(
                estimate.value(),
                estimate.low(),
                estimate.high(),
                estimate.missing().map(why -> ids.id(IdTable.REASON, why.reason())),
                estimate.missing().map(Reading.Missing::hint));
    }

    Estimate toModel(IdMapper ids) {
        return missing.map(reason -> Estimate.missing(new Reading.Missing(
                        ids.find(IdTable.REASON, reason).orElse(Reading.Reason.NOT_EXPOSED), hint.orElse(""))))
                .orElse(Estimate.of(value, low, high));
    }
}
