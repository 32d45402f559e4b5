package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** All that is needed to say where each figure of one replica or GPU comes from. */
public record Sources(KpiReader reader, Frame latest) {
    public static final Sources NONE = new KpiReader(
                    Exposure.NONE,
                    new KpiReader.Options(Duration.ZERO, Quantiles.Method.FITTED, OptionalDouble.empty()),
                    "")
            .sources(new Frame.Builder(0, 0).build());

    public Optional<Provenance> of(Kpi kpi) {
        return reader.explain(kpi, latest);
    }
}
