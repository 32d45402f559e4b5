package dev.kvetch.present.view;

import static dev.kvetch.present.wording.ReviewWording.percent;

import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.kpi.Severity;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.Report;
import dev.kvetch.model.status.Standing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How well the SLO was met over a span. Time in which nobody was served counts against every limit. */
public final class Attainment {
    private static final int SAMPLES = 2000;

    /** One moment. It has no readings when nothing was scraped then. */
    private record Sample(Optional<Readings> readings, boolean unserved) {}

    private final Report report;
    private final List<Slo.Limit> limits;
    /** The moments of which anything can be said. */
    private final List<Sample> judged = new ArrayList<>();

    public Attainment(Report report) {
        this.report = report;
        this.limits = report.slo().limits().stream()
                .filter(limit -> Double.isFinite(limit.first()))
                .toList();
        NavigableMap<Long, Readings> points = new TreeMap<>();
        report.trend().stream().filter(point -> point.seconds() > 0).forEach(point -> points.put(point.time(), point));
        double spacing = Exact.of(IntStream.range(1, report.trend().size())
                        .mapToDouble(i -> (double) (report.trend().get(i).time()
                                - report.trend().get(i - 1).time())))
                .median();
        List<Span> outages = report.incidents().stream()
                .flatMap(incident -> Stream.concat(unreachable(incident), stalled(incident)))
                .toList();
        for (int i = 0; i < SAMPLES; i++) {
            long time = report.span().from() + report.span().length().toMillis() * (2 * i + 1) / (2 * SAMPLES);
            Optional<Readings> readings = Optional.ofNullable(points.ceilingEntry(time))
                    .filter(next -> !(next.getKey() - time > 1.5 * spacing))
                    .map(Map.Entry::getValue);
            // One replica that is down breaks no SLO while the others serve.
            boolean unserved = outages.stream().anyMatch(outage -> outage.holds(time))
                    && (report.replicas().size() <= 1
                            || readings.filter(known ->
                                            known.get(Kpi.OUTPUT_TOKENS).figure() > 0)
                                    .isEmpty());
            if (unserved
                    || readings.filter(known ->
                                    latencies().anyMatch(limit -> !(known.get(limit.kpi()) instanceof Reading.Missing)))
                            .isPresent()) {
                judged.add(new Sample(readings, unserved));
            }
        }
    }

    /** The share of the time in which every latency limit held; NaN when none was measured. */
    public double overall() {
        return timeMet(latencies().toList());
    }

    /** The share of the replicas' watched time in which they answered and were not stalled. */
    public double availability() {

        double answering = report.replicas().stream()
                .mapToDouble(replica -> replica.readings().seconds())
                .sum();
        return Math.max(0, answering - seconds(this::stalled)) / (answering + seconds(this::unreachable));
    }

    /** With a row of titles first. */
    public List<List<String>> rows() {
        return Stream.concat(
                        Stream.of(List.of("Figure", "Limit", "Over the span", "Observations inside", "Time inside")),
                        limits.stream().map(this::row))
                .toList();
    }

    private Stream<Slo.Limit> latencies() {
        return limits.stream().filter(limit -> limit.kpi().unit() == Unit.SECONDS);
    }

    private double timeMet(List<Slo.Limit> some) {
        return judged.stream()
                .mapToDouble(sample -> sample.unserved()
                                || some.stream()
                                        .anyMatch(limit -> sample.readings()
                                                .filter(known -> limit.figure(known.get(limit.kpi())) > limit.first())
                                                .isPresent())
                        ? 0
                        : 1)
                .average()
                .orElse(Double.NaN);
    }

    private List<String> row(Slo.Limit limit) {
        Unit unit = limit.kpi().unit();
        Reading whole = report.whole().get(limit.kpi());
        double figure = unit == Unit.SECONDS ? limit.figure(whole) : highest(limit.kpi());
        String inside = "–";
        if (whole instanceof Reading.Spread spread) {
            Distribution all = spread.observed();
            String certainly = percent(all.countWithin(limit.first()) / all.count());
            String perhaps = percent(1 - all.countAbove(limit.first()) / all.count());
            inside = certainly.equals(perhaps) ? certainly : certainly + " to " + perhaps;
        }
        String statistic = whole instanceof Reading.Mean ? "mean" : limit.percentileLabel();
        String name = limit.kpi().label() + (unit == Unit.SECONDS ? " " + statistic : ", highest");
        String level = unit.format(limit.first());
        return Double.isFinite(figure)
                ? List.of(name, level, unit.format(figure), inside, percent(timeMet(List.of(limit))))
                : List.of(name, level, "unknown", inside, "–");
    }

    private double highest(Kpi kpi) {
        return report.trend().stream()
                .mapToDouble(point -> point.get(kpi) instanceof Reading.Value level ? level.high() : Double.NaN)
                .filter(Double::isFinite)
                .max()
                .orElse(Double.NaN);
    }

    private double seconds(Function<Incident, Stream<Span>> lost) {
        return report.incidents().stream()
                .flatMap(lost)
                .mapToDouble(span -> span.length().toMillis() / 1000.0)
                .sum();
    }

    /** A span for each replica. Only while it is critical: a lost GPU exporter or a drained replica hurts no user. */
    private Stream<Span> unreachable(Incident incident) {
        long end = report.span().to();
        List<Span> critical = Standing.spans(incident, end, verdict -> verdict.severity() == Severity.CRITICAL);
        return incident.affected().stream()
                .flatMap(source -> incident.outages(source, end).stream())
                .flatMap(outage -> critical.stream().flatMap(alarm -> shared(outage, alarm)));
    }

    /** A span for each replica. */
    private Stream<Span> stalled(Incident incident) {
        List<Span> stalls = Standing.spans(
                incident,
                report.span().to(),
                verdict -> verdict.cause() == Cause.STALL && verdict.severity() == Severity.CRITICAL);
        return incident.sources().stream()
                .flatMap(source -> stalls.stream())
                .flatMap(stall -> shared(stall, report.span()));
    }

    /** What the two have in common inside the report's span. */
    private Stream<Span> shared(Span one, Span other) {
        return Stream.of(new Span(
                        Math.max(report.span().from(), Math.max(one.from(), other.from())),
                        Math.min(one.to(), other.to())))
                .filter(both -> both.to() > both.from());
    }
}
