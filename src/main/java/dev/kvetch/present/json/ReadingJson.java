package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Percentile;
import dev.kvetch.model.metric.Reading;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One KPI's value, in the shape that its kind of reading has. */
sealed interface ReadingJson {
    record Missing(
            @JsonProperty("missing") String missing,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("hint")
            String hint)
            implements ReadingJson {}

    record Value(
            @JsonProperty("value") double value,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonProperty("estimated")
            boolean estimated)
            implements ReadingJson {}

    record Total(
            @JsonProperty("total") double total,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonProperty("estimated")
            boolean estimated)
            implements ReadingJson {}

    record Mean(
            @JsonProperty("value") double value,
            @JsonProperty("count") double count,
            @JsonProperty("mean") double mean,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonProperty("estimated")
            boolean estimated)
            implements ReadingJson {}

    record Spread(
            @JsonProperty("count") double count,
            @JsonProperty("mean") double mean,
            @JsonProperty("p50") Bounds p50,
            @JsonProperty("p95") Bounds p95,
            @JsonProperty("p99") Bounds p99,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) @JsonProperty("estimated")
            boolean estimated)
            implements ReadingJson {}

    record Outcomes(
            @JsonProperty("value") double value,
            @JsonProperty("count") double count,
            @JsonAnyGetter Map<String, Double> shares)
            implements ReadingJson {}

    record Bounds(
            @JsonProperty("value") double value,
            @JsonProperty("low") double low,
            @JsonProperty("high") double high) {
        static Bounds of(Percentile at) {
            return new Bounds(at.value(), at.low(), at.high());
        }
    }

    static Map<String, ReadingJson> of(Readings readings, List<Kpi> kpis) {
        Map<String, ReadingJson> byId = new LinkedHashMap<>();
        kpis.forEach(kpi -> byId.put(kpi.id(), of(readings.get(kpi))));
        return byId;
    }

    private static ReadingJson of(Reading reading) {
        if (reading instanceof Reading.Missing missing) {
            return new Missing(missing.reason().id(), missing.hint());
        }
        if (reading instanceof Reading.Spread spread) {
            return new Spread(
                    spread.observed().count(),
                    spread.observed().mean(),
                    Bounds.of(spread.p50()),
                    Bounds.of(spread.p95()),
                    Bounds.of(spread.p99()),
                    spread.estimated());
        }
        if (reading instanceof Reading.Mean mean) {
            return new Mean(mean.figure(), mean.count(), mean.mean(), mean.estimated());
        }
        if (reading instanceof Reading.Outcomes outcomes) {
            Map<String, Double> shares = new LinkedHashMap<>();
            outcomes.counts().keySet().forEach(outcome -> shares.put(outcome.id(), outcomes.share(outcome)));
            return new Outcomes(outcomes.figure(), outcomes.count(), shares);
        }
        return reading instanceof Reading.Total
                ? new Total(reading.figure(), reading.estimated())
                : new Value(reading.figure(), reading.estimated());
    }
}
