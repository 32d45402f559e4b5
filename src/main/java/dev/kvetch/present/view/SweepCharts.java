package dev.kvetch.present.view;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The saturation curve and its latencies. */
public final class SweepCharts {
    private static final double MARGIN = 1.08;

    private final Capacity capacity;
    private final Optional<SweepRun> earlier;
    private final List<Double> loads;

    private record Series(String name, ToDoubleFunction<SweepStep> figure) {}

    private SweepCharts(Capacity capacity, Optional<SweepRun> earlier) {
        this.capacity = capacity;
        this.earlier = earlier.filter(run -> run.kind() == capacity.run().kind());
        this.loads = Stream.concat(this.earlier.stream(), Stream.of(capacity.run()))
                .flatMap(run -> run.steps().stream())
                .map(SweepStep::load)
                .distinct()
                .sorted()
                .toList();
    }

    /** Throughput, each latency that the SLO judges, and the engine's batch and queue. */
    public static List<Chart> of(Capacity capacity, Optional<SweepRun> earlier) {
        SweepCharts charts = new SweepCharts(capacity, earlier);
        String by = ", by " + capacity.run().kind().label().toLowerCase(Locale.ROOT);
        List<Chart> all = new ArrayList<>();
        all.add(charts.chart(
                "Requests a second" + by,
                Unit.PER_SECOND,
                Optional.empty(),
                new Series("Served", SweepStep::requestRate),
                new Series("Goodput", SweepStep::goodput)));
        capacity.run().latencies().forEach(limit -> all.add(charts.latency(limit)));
        all.add(charts.chart(
                "In the engine",
                Unit.COUNT,
                Optional.empty(),
                new Series("Running", step -> step.engine().running()),
                new Series("Waiting", step -> step.engine().waiting())));
        all.add(charts.chart(
                "Output", Unit.TOKENS_PER_SECOND, Optional.empty(), new Series("Output", SweepStep::tokenRate)));
        return all;
    }

    private Chart latency(Slo.Limit limit) {
        Measure measure = Measure.judgedBy(limit);
        return chart(
                limit.kpi().label(),
                Unit.SECONDS,
                Optional.of(new Chart.Limit(limit.first(), "SLO " + limit.percentileLabel()))
                        .filter(line -> Double.isFinite(line.value())),
                new Series(limit.percentileLabel(), step -> step.at(measure, limit.percentile())),
                limit.percentile() == 0.5
                        ? new Series("p95", step -> step.of(measure).p95())
                        : new Series("p50", step -> step.of(measure).p50()));
    }

    private Chart chart(String title, Unit unit, Optional<Chart.Limit> limit, Series first, Series... others) {
        List<Chart.Line> lines = new ArrayList<>(
                List.of(new Chart.Line(first.name(), points(capacity.run(), first.figure()), 1, false, true)));
        for (Series other : others) {
            lines.add(new Chart.Line(other.name(), points(capacity.run(), other.figure()), 0, false, false));
        }
        earlier.ifPresent(run ->
                lines.add(new Chart.Line(first.name() + ", other run", points(run, first.figure()), 2, true, false)));
        List<Chart.Tick> ticks = new ArrayList<>();
        loads.stream()
                .map(load -> new Chart.Tick(
                        place(load),
                        BigDecimal.valueOf(load).stripTrailingZeros().toPlainString()))
                .forEach(tick -> {
                    if (ticks.isEmpty()
                            || tick.place() - ticks.get(ticks.size() - 1).place() > 0.045) {
                        ticks.add(tick);
                    }
                });
        return new Chart(
                title,
                unit,
                lines,
                ticks,
                bands(),
                capacity.knee().stream()
                        .map(knee -> new Chart.Tick(place(knee), "knee"))
                        .toList(),
                limit);
    }

    private List<Chart.Band> bands() {
        List<SweepStep> steps = capacity.run().steps();
        List<Chart.Band> bands = new ArrayList<>();
        double from = 0;
        for (Capacity.Zone zone : Capacity.Zone.values()) {
            OptionalDouble top = steps.stream()
                    .filter(step -> capacity.zone(step) == zone)
                    .mapToDouble(SweepStep::load)
                    .max();
            if (top.isPresent()) {
                double edge = zone == Capacity.Zone.SATURATED
                                || top.getAsDouble()
                                        == steps.get(steps.size() - 1).load()
                        ? top.getAsDouble() * MARGIN
                        : top.getAsDouble();
                boolean lastBeforeKnee = zone != Capacity.Zone.SATURATED
                        && steps.stream()
                                .noneMatch(step -> step.load() > top.getAsDouble()
                                        && capacity.zone(step) != Capacity.Zone.SATURATED);
                double to = Math.min(1, place(lastBeforeKnee ? capacity.knee().orElse(edge) : edge));
                bands.add(new Chart.Band(
                        from,
                        Math.max(from, to),
                        zone.label(),
                        switch (zone) {
                            case FREE -> Health.FINE;
                            case SLOWING -> Health.UNKNOWN;
                            case SATURATED -> Health.WARNING;
                        }));
                from = Math.max(from, to);
            }
        }
        return bands;
    }

    private List<Chart.Point> points(SweepRun run, ToDoubleFunction<SweepStep> figure) {
        return run.steps().stream()
                .map(step -> new Chart.Point(place(step.load()), figure.applyAsDouble(step), !step.insideSlo()))
                .toList();
    }

    private double place(double load) {
        return load / (loads.get(loads.size() - 1) * MARGIN);
    }
}
