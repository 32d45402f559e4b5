package dev.kvetch.present.view;

import dev.kvetch.model.capacity.Estimate;
import dev.kvetch.model.capacity.Prediction;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.present.wording.HeadroomWording;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A prediction's latencies against the rate, each with its interval. */
final class PlanCharts {
    private PlanCharts() {}

    static List<Chart> of(Prediction answer) {
        return answer.curve().isEmpty()
                ? List.of()
                : List.of(
                        chart(answer, Kpi.TTFT, Prediction.Point::ttft), chart(answer, Kpi.ITL, Prediction.Point::itl));
    }

    private static Chart chart(Prediction answer, Kpi kpi, Function<Prediction.Point, Prediction.Latency> latency) {
        double most = answer.limits().maxRate().value();
        // A load far beyond would squeeze the curve into a corner.
        double reach = Math.min(2 * most, Signal.Merge.MAX.of(most, answer.rate()));
        double end = 1.12 * reach;
        List<Prediction.Point> curve = answer.curve();
        BiFunction<String, Function<Prediction.Latency, Estimate>, Chart.Line> line = (label, figure) -> new Chart.Line(
                label,
                curve.stream()
                        .map(point -> new Chart.Point(
                                point.rate() / end,
                                figure.apply(latency.apply(point)).value(),
                                false))
                        .toList(),
                label.equals("p95") ? 1 : 0,
                false,
                false);
        double inside = answer.limits().sloRate().value();
        double sure = answer.caveats().contains(Prediction.Caveat.CAP_UNKNOWN)
                ? answer.limits().sloRate().low()
                : inside;
        return new Chart(
                kpi.shortLabel() + " by requests a second",
                Unit.SECONDS,
                List.of(line.apply("p95", Prediction.Latency::p95), line.apply("mean", Prediction.Latency::mean)),
                Scale.linear(end, Unit.COUNT, 7).ticks().stream()
                        .filter(rate -> rate < 0.98 * end)
                        .map(rate -> new Chart.Tick(rate / end, HeadroomWording.rate(rate)))
                        .toList(),
                List.of(
                        new Chart.Band(sure / end, inside / end, "depends on the batch cap", Health.UNKNOWN),
                        new Chart.Band(inside / end, most / end, "outside the SLO", Health.WARNING),
                        new Chart.Band(most / end, 1, "overload", Health.CRITICAL)),
                answer.rate() > 0 && answer.rate() <= reach
                        ? List.of(new Chart.Tick(answer.rate() / end, "this load"))
                        : List.of(),
                answer.pool()
                        .slo()
                        .shown(kpi)
                        .filter(limit -> Double.isFinite(limit.first()))
                        .map(limit -> new Chart.Limit(limit.first(), "SLO " + limit.percentileLabel())),
                curve.stream()
                        .filter(point -> latency.apply(point).p95().known())
                        .map(point -> new Chart.Range(
                                point.rate() / end,
                                latency.apply(point).p95().low(),
                                latency.apply(point).p95().high()))
                        .toList());
    }
}
