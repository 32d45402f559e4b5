package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Stat;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** A reading for every KPI at one moment, over a window of {@code seconds}. */
public record Readings(long time, double seconds, Map<Kpi, Reading> byKpi) {
    private static final Reading NOT_EXPOSED = new Reading.Missing(Reading.Reason.NOT_EXPOSED, "");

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
