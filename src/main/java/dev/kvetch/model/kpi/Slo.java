package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The limits that a site holds its replicas to. */
public record Slo(String id, String name, List<Limit> limits) {
    /** {@code percentile} is 0..1 and matters for distributions only. A level that is not set is infinite. */
    public record Limit(Kpi kpi, double percentile, double warning, double critical) {
        /** The level at which it is first broken. */
        public double first() {
            return Math.min(warning, critical);
        }

        public Health judge(double figure) {
            if (Double.isNaN(figure)) {
                return Health.UNKNOWN;
            }
            if (figure > critical) {
                return Health.CRITICAL;
            }
            return figure > warning ? Health.WARNING : Health.FINE;
        }

        /** The figure of a reading that this limit is about. A mean stands in where there are no percentiles. */
        public double figure(Reading reading) {
            if (!(reading instanceof Reading.Spread spread)) {
                return reading.figure();
            }
            return Stream.of(Stat.values())
                    .filter(stat -> stat.quantile() == percentile)
                    .mapToDouble(spread::figure)
                    .findFirst()
                    .orElseGet(() -> new Quantiles(spread.observed(), Quantiles.Method.FITTED)
                            .at(percentile)
                            .value());
        }

        /** Such as "p95" or "p99.9". */
        public String percentileLabel() {
            return "p"
                    + BigDecimal.valueOf(percentile)
                            .movePointRight(2)
                            .stripTrailingZeros()
                            .toPlainString();
        }
    }

    public List<Limit> on(Kpi kpi) {
        return limits.stream().filter(limit -> limit.kpi() == kpi).toList();
    }

    /** The limit that gauges and charts show: of several, the one nearest p95. */
    public Optional<Limit> shown(Kpi kpi) {
        return on(kpi).stream().min(Comparator.comparingDouble(limit -> Math.abs(limit.percentile() - 0.95)));
    }
}
