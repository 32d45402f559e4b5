package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The limits that a site holds its replicas to. A latency's percentile is its target share: "p95 under 1 s" allows 5%
 * of the requests to be slower.
 *
 * @param period what the error budget is counted over
 * @param byModel for the models that have an SLO of their own
 */
public record Slo(String id, String name, List<Limit> limits, Duration period, Map<String, Slo> byModel) {
    public static final Duration USUAL_PERIOD = Duration.ofDays(30);

    public Slo(String id, String name, List<Limit> limits) {
        this(id, name, limits, USUAL_PERIOD, Map.of());
    }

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

    public Slo of(String model) {
        return byModel.getOrDefault(model, this);
    }

    /** For the figures of several models together, which only a limit that they all have can judge. */
    public Slo of(Collection<String> models) {
        List<Slo> all = models.stream().map(this::of).distinct().toList();
        if (all.size() <= 1) {
            return all.stream().findFirst().orElse(this);
        }
        return withLimits(all.get(0).limits.stream()
                .filter(limit -> all.stream().allMatch(other -> other.limits.contains(limit)))
                .toList());
    }

    /** Of its own, and those of its models. */
    public Duration longestPeriod() {
        return byModel.values().stream()
                .map(Slo::period)
                .reduce(period, (one, other) -> one.compareTo(other) > 0 ? one : other);
    }

    public Slo withLimits(List<Limit> others) {
        return new Slo(id, name, others, period, byModel);
    }

    public Slo with(Duration otherPeriod, Map<String, Slo> others) {
        return new Slo(id, name, limits, otherPeriod, others);
    }

    public List<Limit> on(Kpi kpi) {
        return limits.stream().filter(limit -> limit.kpi() == kpi).toList();
    }

    /** The limit that gauges and charts show: of several, the one nearest p95. */
    public Optional<Limit> shown(Kpi kpi) {
        return on(kpi).stream().min(Comparator.comparingDouble(limit -> Math.abs(limit.percentile() - 0.95)));
    }
}
