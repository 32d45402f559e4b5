package dev.kvetch.report;

import dev.kvetch.model.Distribution;
import dev.kvetch.model.Health;
import dev.kvetch.model.Reading;
import dev.kvetch.model.Review;
import dev.kvetch.model.Slo;
import dev.kvetch.model.Unit;
import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How well one limit of the SLO was met over a span.
 *
 * @param withinLow the share of observations inside the limit lies between this and {@code withinHigh}; NaN without buckets
 * @param timeMet the share of the trend's points with a figure at which the limit held
 */
record Attainment(Slo.Limit limit, double figure, double withinLow, double withinHigh, double timeMet) {
    static List<Attainment> of(Review review) {
        return review.slo().limits().stream()
                .filter(limit -> Double.isFinite(limit.first()))
                .map(limit -> of(limit, review))
                .toList();
    }

    /** The share of the points with any figure at which every latency limit held. */
    static double overall(Review review) {
        List<Slo.Limit> latencies = review.slo().limits().stream()
                .filter(limit -> limit.kpi().unit() == Unit.SECONDS)
                .toList();
        return review.trend().stream()
                .map(point -> latencies.stream()
                        .map(limit -> limit.judge(limit.figure(point.get(limit.kpi()))))
                        .filter(health -> health != Health.UNKNOWN)
                        .toList())
                .filter(judged -> !judged.isEmpty())
                .mapToDouble(judged -> judged.stream().anyMatch(Health::abnormal) ? 0 : 1)
                .average()
                .orElse(Double.NaN);
    }

    private static Attainment of(Slo.Limit limit, Review review) {
        Reading whole = review.whole().get(limit.kpi());
        double certainlyInside = Double.NaN;
        double perhapsInside = Double.NaN;
        if (whole instanceof Reading.Spread spread) {
            Distribution all = spread.observed();
            certainlyInside = all.parts().stream()
                            .flatMapToDouble(part -> IntStream.range(0, part.buckets())
                                    .filter(bucket -> part.high(bucket) <= limit.first())
                                    .mapToDouble(part::count))
                            .sum()
                    / all.count();
            perhapsInside = 1 - all.countAbove(limit.first()) / all.count();
        }
        DoubleSummaryStatistics met = review.trend().stream()
                .mapToDouble(point -> limit.figure(point.get(limit.kpi())))
                .filter(Double::isFinite)
                .map(figure -> figure > limit.first() ? 0 : 1)
                .summaryStatistics();
        return new Attainment(
                limit,
                whole instanceof Reading.Value level ? level.high() : limit.figure(whole),
                certainlyInside,
                perhapsInside,
                met.getCount() == 0 ? Double.NaN : met.getAverage());
    }

    List<String> row() {
        Unit unit = limit.kpi().unit();
        String low = percent(withinLow);
        return List.of(
                limit.kpi().label() + (unit == Unit.SECONDS ? " " + limit.percentileLabel() : ", highest"),
                unit.format(limit.first()),
                Double.isFinite(figure) ? unit.format(figure) : "unknown",
                low.equals(percent(withinHigh)) ? low : low + " to " + percent(withinHigh),
                percent(timeMet));
    }

    /** Rounded down, so that a miss never reads as 100%. */
    static String percent(double share) {
        return Double.isNaN(share)
                ? "–"
                : BigDecimal.valueOf(Math.floor(share * 1000 + 1e-9) / 10)
                                .stripTrailingZeros()
                                .toPlainString() + "%";
    }
}
