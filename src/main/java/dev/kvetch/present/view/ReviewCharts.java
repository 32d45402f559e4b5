package dev.kvetch.present.view;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Review;
import dev.kvetch.model.status.Standing;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A report's charts over time. */
public final class ReviewCharts {
    private static final List<Integer> TICK_SECONDS =
            List.of(10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14_400, 21_600, 43_200, 86_400, 172_800, 604_800);

    private record Trace(String label, Kpi kpi, Stat stat) {}

    private final Review review;
    private final Times times;
    private final Span span;

    private ReviewCharts(Review review, Times times) {
        this.times = times;
        this.review = review;
        this.span = review.span();
    }

    /** Those that have something to show. */
    public static List<Chart> of(Review review, Times times) {
        ReviewCharts charts = new ReviewCharts(review, times);
        return Stream.of(
                        charts.latency(Kpi.TTFT),
                        charts.latency(review.whole().get(Kpi.ITL) instanceof Reading.Missing ? Kpi.TPOT : Kpi.ITL),
                        charts.levels("Requests", Kpi.RUNNING, Kpi.WAITING),
                        charts.levels("Requests a second", Kpi.ARRIVAL_RATE, Kpi.REQUEST_RATE),
                        charts.levels("Cache", Kpi.KV_USAGE, Kpi.PREFIX_HIT_RATE),
                        charts.levels("Tokens a second", Kpi.OUTPUT_TOKENS, Kpi.PROMPT_TOKENS),
                        charts.levels("GPU", Kpi.GPU_UTIL, Kpi.GPU_BANDWIDTH),
                        charts.levels("Cost", Kpi.COST_PER_MILLION_TOKENS))
                .filter(chart -> !chart.lines().isEmpty())
                .toList();
    }

    private Chart latency(Kpi kpi) {
        List<Trace> traces = review.whole().get(kpi) instanceof Reading.Mean
                ? List.of(new Trace("mean", kpi, Stat.MEAN))
                : Stream.of(Stat.P95, Stat.P50, Stat.P99)
                        .map(stat -> new Trace(stat.label(), kpi, stat))
                        .toList();
        return chart(
                kpi.label(),
                traces,
                review.slo()
                        .shown(kpi)
                        .filter(limit -> Double.isFinite(limit.first()))
                        .map(limit -> new Chart.Limit(limit.first(), "SLO " + limit.percentileLabel())));
    }

    private Chart levels(String title, Kpi... kpis) {
        return chart(
                title,
                Stream.of(kpis)
                        .map(kpi -> new Trace(kpi.label(), kpi, Stat.MEAN))
                        .toList(),
                Optional.empty());
    }

    private Chart chart(String title, List<Trace> traces, Optional<Chart.Limit> limit) {
        List<Chart.Line> lines = new ArrayList<>();
        for (Trace trace : traces) {
            // A level is drawn at its highest, so that a spike survives a long span.
            List<Chart.Point> points = review.trend().stream()
                    .map(point -> new Chart.Point(
                            place(point.time()),
                            point.get(trace.kpi()) instanceof Reading.Value level
                                    ? level.high()
                                    : point.get(trace.kpi()).figure(trace.stat()),
                            false))
                    .toList();
            if (points.stream().anyMatch(point -> Double.isFinite(point.value()))) {
                lines.add(new Chart.Line(trace.label(), points, List.of(1, 0, 2).get(lines.size()), false, false));
            }
        }
        return new Chart(
                title,
                traces.get(0).kpi().unit(),
                lines,
                ticks(),
                review.incidents().stream()
                        .flatMap(incident -> Standing.alarms(incident, span.to()).stream()
                                .map(alarm -> new Chart.Band(
                                        place(alarm.from()), place(alarm.to()), "", Health.of(incident.severity()))))
                        .toList(),
                review.events().stream()
                        .limit(40)
                        .map(event ->
                                new Chart.Tick(place(event.time()), event.kind().mark()))
                        .toList(),
                limit);
    }

    private List<Chart.Tick> ticks() {
        long step = 1000L
                * TICK_SECONDS.stream()
                        .filter(seconds -> seconds * 6L >= span.length().toSeconds())
                        .findFirst()
                        .orElse(2_592_000);
        return times.ticks(span, step)
                .mapToObj(time -> new Chart.Tick(place(time), times.tick(time, step)))
                .toList();
    }

    private double place(long time) {
        return Math.max(0, Math.min(1, (double) (time - span.from()) / Math.max(1, span.to() - span.from())));
    }
}
