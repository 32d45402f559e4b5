package dev.kvetch.present.view;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.status.ModelReview;
import dev.kvetch.present.wording.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a model's error budget went, and its traffic meanwhile. Lines break where there is no data. */
final class ReviewCharts {
    private static final int MOST_MARKS = 12;

    private final ModelReview model;
    private final TimeAxis axis;

    private ReviewCharts(ModelReview model, Times times) {
        this.model = model;
        this.axis = new TimeAxis(new Span(firstData(model), model.span().to()), times);
    }

    /** The first slice may begin hours earlier, and a line must not climb where there is no data. */
    private static long firstData(ModelReview model) {
        long from = model.slices().get(0).span().from();
        return model.coverage().gaps().stream()
                .filter(gap -> gap.from() <= from
                        && gap.to() > from
                        && gap.to() < model.span().to())
                .mapToLong(Span::to)
                .findFirst()
                .orElse(from);
    }

    static List<Chart> of(ModelReview model, Times times) {
        ReviewCharts charts = new ReviewCharts(model, times);
        return List.of(charts.budget(), charts.traffic());
    }

    private Chart budget() {
        List<Chart.Line> lines = new ArrayList<>();
        for (int i = 0; i < model.objectives().size(); i++) {
            ModelReview.Objective objective = model.objectives().get(i);
            List<Chart.Point> points = new ArrayList<>(List.of(new Chart.Point(0, 0, false)));
            double spent = 0;
            for (ModelReview.Slice slice : model.slices()) {
                spent += slice.missed().get(i) / objective.budget();
                points.add(new Chart.Point(
                        axis.place(slice.span().to()), slice.coveredSeconds() > 0 ? spent : Double.NaN, false));
            }
            if (objective.attained().known()) {
                lines.add(new Chart.Line(
                        objective.kpi().shortLabel(),
                        points,
                        List.of(1, 0, 2, 3).get(lines.size() % 4),
                        false,
                        false));
            }
        }
        return chart("Error budget spent", Unit.RATIO, lines, Optional.of(new Chart.Limit(1, "all of it")));
    }

    private Chart traffic() {
        List<Chart.Point> points = model.slices().stream()
                .map(slice -> new Chart.Point(
                        axis.place((Math.max(firstData(model), slice.span().from())
                                        + slice.span().to())
                                / 2),
                        // A sliver of a slice would show the luck of a few requests.
                        slice.coveredSeconds() > 0.25 * longestSlice()
                                ? slice.requests() / slice.coveredSeconds()
                                : Double.NaN,
                        false))
                .toList();
        // A line through one point draws nothing.
        boolean lone =
                points.stream().filter(point -> Double.isFinite(point.value())).count() == 1;
        return chart(
                "Requests a second",
                Unit.PER_SECOND,
                Double.isNaN(model.requests()) ? List.of() : List.of(new Chart.Line("Ended", points, 1, false, lone)),
                Optional.empty());
    }

    private double longestSlice() {
        return model.slices().stream()
                .mapToDouble(ModelReview.Slice::coveredSeconds)
                .max()
                .orElse(0);
    }

    private Chart chart(String title, Unit unit, List<Chart.Line> lines, Optional<Chart.Limit> limit) {
        Stream<Chart.Band> gaps = model.coverage().gaps().stream()
                .filter(gap -> axis.place(gap.to()) > 0)
                .map(gap -> new Chart.Band(axis.place(gap.from()), axis.place(gap.to()), "no data", Health.UNKNOWN));
        Stream<Chart.Band> incidents = model.incidents().stream()
                .map(harm -> new Chart.Band(
                        axis.place(harm.span().from()),
                        axis.place(harm.span().to()),
                        "",
                        Health.of(harm.incident().severity())));
        return new Chart(
                title,
                unit,
                lines,
                axis.ticks(),
                Stream.concat(gaps, incidents).toList(),
                model.changes().stream()
                        .filter(any -> model.changes().size() <= MOST_MARKS)
                        .map(change ->
                                new Chart.Tick(axis.place(change.events().get(0).time()), "change"))
                        .toList(),
                limit);
    }
}
