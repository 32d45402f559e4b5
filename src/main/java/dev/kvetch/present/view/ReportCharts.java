package dev.kvetch.present.view;

import dev.kvetch.model.kpi.GoodRequests;
import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Stat;
import dev.kvetch.model.status.Report;
import dev.kvetch.model.status.Standing;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A report's charts over time. */
public final class ReportCharts {

    private record Trace(String label, Kpi kpi, Stat stat) {}

    private final Report report;

    private final Span span;
    private final TimeAxis axis;

    private ReportCharts(Report report, Times times) {
        this.axis = new TimeAxis(report.span(), times);
        this.report = report;
        this.span = report.span();
    }

    /** Those that have something to show. */
    public static List<Chart> of(Report report, Times times) {
        ReportCharts charts = new ReportCharts(report, times);
        Kpi cost = GoodRequests.cost(report.whole());
        return Stream.of(
                        charts.latency(Kpi.TTFT),
                        charts.latency(report.whole().get(Kpi.ITL) instanceof Reading.Missing ? Kpi.TPOT : Kpi.ITL),
                        charts.levels("Requests", Kpi.RUNNING, Kpi.WAITING),
                        charts.levels("Requests a second", Kpi.ARRIVAL_RATE, Kpi.REQUEST_RATE),
                        charts.levels("Cache", Kpi.KV_USAGE, Kpi.PREFIX_HIT_RATE),
                        charts.levels("Tokens a second", Kpi.OUTPUT_TOKENS, Kpi.PROMPT_TOKENS),
                        charts.levels("GPU", Kpi.GPU_UTIL, Kpi.GPU_BANDWIDTH),
                        charts.levels(cost.label(), cost))
                .filter(chart -> !chart.lines().isEmpty())
                .toList();
    }

    private Chart latency(Kpi kpi) {
        List<Trace> traces = report.whole().get(kpi) instanceof Reading.Mean
                ? List.of(new Trace("mean", kpi, Stat.MEAN))
                : Stream.of(Stat.P95, Stat.P50, Stat.P99)
                        .map(stat -> new Trace(stat.label(), kpi, stat))
                        .toList();
        return chart(
                kpi.label(),
                traces,
                report.slo()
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
            List<Chart.Point> points = report.trend().stream()
                    .map(point -> new Chart.Point(
                            axis.place(point.time()),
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
                axis.ticks(),
                report.incidents().stream()
                        .flatMap(incident -> Standing.alarms(incident, span.to()).stream()
                                .map(alarm -> new Chart.Band(
                                        axis.place(alarm.from()),
                                        axis.place(alarm.to()),
                                        "",
                                        Health.of(incident.severity()))))
                        .toList(),
                report.events().stream()
                        .limit(40)
                        .map(event -> new Chart.Tick(
                                axis.place(event.time()), event.kind().mark()))
                        .toList(),
                limit);
    }
}
