package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.SweepRun;
import java.util.List;
import java.util.OptionalDouble;

/** The limits that a sweep is judged by. */
public record SweepSloV1(
        @JsonProperty("id") String id,
        @JsonProperty("name") String name,
        @JsonProperty("limits") List<LimitV1> limits) {
    public static SweepSloV1 from(Slo slo) {
        return new SweepSloV1(slo.id(), slo.name(), each(SweepRun.limitsOf(slo), LimitV1::from));
    }

    public Slo toModel() {
        return new Slo(id, name, each(limits, LimitV1::toModel));
    }

    /** Its numbers keep their decimal point, unlike the file's others. */
    record LimitV1(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("percentile") OptionalDouble percentile,
            @JsonProperty("limit") OptionalDouble limit) {
        static LimitV1 from(Slo.Limit limit) {
            return new LimitV1(
                    IdTable.KPI.id(limit.kpi()),
                    OptionalDouble.of(limit.percentile()),
                    OptionalDouble.of(limit.first()));
        }

        Slo.Limit toModel() {
            if (!(percentile.orElse(Double.NaN) >= 0 && percentile.orElse(Double.NaN) <= 1)) {
                throw new SweepFile.BadValue("the SLO for " + kpi + " needs a percentile from 0 to 1, such as 0.95");
            }
            return new Slo.Limit(
                    IdTable.KPI.find(kpi).orElseThrow(),
                    percentile.getAsDouble(),
                    limit.orElse(Double.NaN),
                    Double.POSITIVE_INFINITY);
        }
    }
}
