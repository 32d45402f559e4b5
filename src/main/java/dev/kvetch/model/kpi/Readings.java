package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A reading for every KPI at one moment, over a window of {@code seconds}. */
public record Readings(long time, double seconds, Map<Kpi, Reading> byKpi) {
    private static final Reading NOT_EXPOSED = new Reading.Missing(Reading.Reason.NOT_EXPOSED, "");

    /**
     * What readings are worked out from. It is far smaller than they are, so it is what goes to an attached console.
     *
     * @param window the frames that add up to the window, oldest first
     * @param gpuOnly whether only the GPU's KPIs are read
     */
    public record Basis(KpiReader reader, List<Frame> window, Frame latest, boolean gpuOnly) {
        public Readings read() {
            return read(window);
        }

        /** @param sameSum fewer frames that add up to the same window */
        public Readings read(List<Frame> sameSum) {
            return reader.read(this, sameSum);
        }
    }

    /** Readings are worked out when first asked for, and a trend's percentiles are too slow to leave to the thread that draws. */
    public static void prepare(List<Readings> trend) {
        trend.forEach(point -> Stream.of(Kpi.TTFT, Kpi.ITL).forEach(point::get));
    }

    /** Empty for readings that were put together in another way. */
    public Optional<Basis> basis() {
        return byKpi instanceof LazyReadings lazy ? lazy.basis : Optional.empty();
    }

    public static Readings missing(long time, Reading.Missing why) {
        Map<Kpi, Reading> all = new EnumMap<>(Kpi.class);
        for (Kpi kpi : Kpi.values()) {
            all.put(kpi, why);
        }
        return new Readings(time, 0, Collections.unmodifiableMap(all));
    }

    public Reading get(Kpi kpi) {
        return byKpi.getOrDefault(kpi, NOT_EXPOSED);
    }

    /** Without the other KPIs and without the frames behind them, so that it is cheap to keep. */
    public Readings only(Collection<Kpi> kpis) {
        Map<Kpi, Reading> kept = new EnumMap<>(Kpi.class);
        kpis.forEach(kpi -> kept.put(kpi, get(kpi)));
        return new Readings(time, seconds, Collections.unmodifiableMap(kept));
    }

    /** The wanted figure where there is one, and the mean of a distribution that has no percentiles. */
    public Stat best(Kpi kpi, Stat wanted) {
        return get(kpi) instanceof Reading.Mean ? Stat.MEAN : wanted;
    }

    public boolean idle() {
        return get(Kpi.OUTPUT_TOKENS).figure() == 0 && !(get(Kpi.RUNNING).figure() > 0);
    }

    public String format(Kpi kpi, Stat stat) {
        return get(kpi).format(kpi.unit(), stat);
    }
}
