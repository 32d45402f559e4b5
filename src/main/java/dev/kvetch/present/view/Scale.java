package dev.kvetch.present.view;

import dev.kvetch.model.metric.Unit;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A value axis with round ticks: linear from zero, or logarithmic. */
public record Scale(double low, double high, boolean logarithmic, List<Double> ticks) {
    public static Scale linear(double largest, Unit unit, int mostTicks) {
        double top = 1;
        if (unit != Unit.RATIO && largest > 0) {
            top = largest;
        } else if (unit == Unit.SECONDS) {
            top = 0.01;
        }
        double base = unit == Unit.BYTES ? 0x1p30 : 1;
        double rough = top / base / mostTicks;
        double power = Math.pow(10, Math.floor(Math.log10(rough)));
        double step = base
                * power
                * DoubleStream.of(1, 2, 2.5, 5, 10)
                        .filter(round -> (round != 2.5 || unit == Unit.RATIO) && round * power >= rough * 0.999)
                        .findFirst()
                        .orElse(10);
        double size = unit == Unit.COUNT || unit == Unit.TOKENS ? Math.max(1, step) : step;
        int steps = (int) Math.ceil(top / size - 1e-9);
        return new Scale(
                0,
                steps * size,
                false,
                IntStream.rangeClosed(0, steps).mapToObj(i -> i * size).toList());
    }

    public static Scale logarithmic(double least, double largest, int mostTicks) {
        int from = (int) Math.floor(Math.log10(Math.max(least, largest / 1e5)));
        int to = Math.max(from + 1, (int) Math.ceil(Math.log10(largest)));
        int stride = (to - from + mostTicks - 1) / mostTicks;
        return new Scale(
                Math.pow(10, from),
                Math.pow(10, to),
                true,
                IntStream.rangeClosed(from, to)
                        .filter(i -> (to - i) % stride == 0)
                        .mapToObj(i -> Math.pow(10, i))
                        .toList());
    }

    /** 0 at the bottom and 1 at the top. */
    public double place(double value) {
        double inside = Math.max(low, Math.min(high, value));
        return logarithmic ? Math.log(inside / low) / Math.log(high / low) : inside / high;
    }

    public static String label(double tick, Unit unit) {
        return tick == 0 ? "0" : unit.format(tick).replaceFirst(" (tok/s|tok|/s|tok/J)$", "");
    }
}
