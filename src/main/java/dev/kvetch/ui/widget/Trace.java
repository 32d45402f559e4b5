package dev.kvetch.ui.widget;

import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Readings;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** One line of a chart. Its KPI gives the unit, and the explanation behind its legend. */
public record Trace(String label, Kpi kpi, Stat stat, ToDoubleFunction<Readings> value) {
    public static Trace of(String label, Kpi kpi) {
        return of(label, kpi, Stat.MEAN);
    }

    public static Trace of(String label, Kpi kpi, Stat stat) {
        return new Trace(label, kpi, stat, readings -> readings.get(kpi).figure(stat));
    }

    /** p50, p95 and p99; or the mean, where that is all the engine gives. */
    public static List<Trace> percentiles(Kpi kpi) {
        return List.of(
                of("p50", kpi, Stat.P50),
                of("p95", kpi, Stat.P95),
                of("p99", kpi, Stat.P99),
                new Trace(
                        "mean",
                        kpi,
                        Stat.MEAN,
                        readings -> readings.get(kpi) instanceof Reading.Mean mean ? mean.mean() : Double.NaN));
    }

    /** The one line that stands for the KPI: p95 of a distribution, or its mean where that is all the engine gives. */
    public static Trace main(Kpi kpi) {
        Stat stat = isDistribution(kpi) ? Stat.P95 : Stat.MEAN;
        return new Trace("", kpi, stat, readings -> readings.get(kpi).figure(readings.best(kpi, stat)));
    }

    /** Throttling and XID errors are codes, which no line can show. */
    public static boolean hasChart(Kpi kpi) {
        return kpi != Kpi.GPU_THROTTLE && kpi != Kpi.GPU_XID;
    }

    public static boolean isDistribution(Kpi kpi) {
        return (kpi.group() == Kpi.Group.LATENCY && kpi != Kpi.QUEUE_AGE)
                || kpi == Kpi.PROMPT_LENGTH
                || kpi == Kpi.OUTPUT_LENGTH;
    }

    double at(Readings readings) {
        return value.applyAsDouble(readings);
    }

    /** The least or the most that it was in the span that the point stands for. */
    double extreme(Readings readings, boolean high) {
        if (readings.get(kpi) instanceof Reading.Value level && level.value() == at(readings)) {
            return high ? level.high() : level.low();
        }
        return at(readings);
    }

    String format(Readings readings) {
        double figure = at(readings);
        if (Double.isNaN(figure)) {
            return "–";
        }
        return figure == readings.get(kpi).figure(stat)
                ? readings.format(kpi, stat)
                : kpi.unit().format(figure);
    }

    String columnName() {
        if (stat != Stat.MEAN) {
            return kpi.id() + "_" + stat.label();
        }
        return kpi == Kpi.FINISH_REASONS && !label.isEmpty()
                ? kpi.id() + "_" + label.toLowerCase(Locale.ROOT)
                : kpi.id();
    }
}
