package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** All that is needed to say where each figure of one replica or GPU comes from. */
public record Sources(KpiReader reader, Frame latest, StoredLabels stored) {
    public static final Sources NONE = new KpiReader(
                    Exposure.NONE,
                    new KpiReader.Options(
                            Duration.ZERO,
                            Quantiles.Method.FITTED,
                            OptionalDouble.empty(),
                            OptionalDouble.empty(),
                            OptionalDouble.empty()),
                    "")
            .sources(new Frame.Builder(0, 0).build());

    public Sources under(StoredLabels labels) {
        return new Sources(reader, latest, labels);
    }

    public Optional<Provenance> of(Kpi kpi) {
        return reader.explain(kpi, latest, range(), stored.own());
    }

    /** For the total that this is a part of. */
    public Optional<Provenance> ofGroup(Kpi kpi) {
        return reader.explain(kpi, latest, range(), stored.group());
    }

    /** The window holds the rises of whole scrapes, and a range must also hold the scrape that the first rose from. */
    private long range() {
        long window = reader.options().window().toSeconds();
        long scrape = Math.round(latest.seconds());
        return stored.isPresent() && scrape > 0 ? ((window + scrape - 1) / scrape + 1) * scrape : window;
    }
}
