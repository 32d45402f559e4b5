package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Reading;
import java.util.AbstractMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works each KPI out when it is first asked for: a table or a chart shows a few of fifty. Safe on any thread. */
final class LazyReadings extends AbstractMap<Kpi, Reading> {
    private static final List<Kpi> KPIS = List.of(Kpi.values());

    final Optional<Readings.Basis> basis;

    private final Predicate<Kpi> wanted;
    private final Function<Kpi, Reading> read;
    /** A reading is immutable, so two threads that race only do the work twice. */
    private final @Nullable Reading[] known = new Reading[KPIS.size()];

    LazyReadings(Optional<Readings.Basis> basis, Predicate<Kpi> wanted, Function<Kpi, Reading> read) {
        this.basis = basis;
        this.wanted = wanted;
        this.read = read;
    }

    @Override
    public @Nullable Reading get(Object key) {
        return key instanceof Kpi kpi && wanted.test(kpi) ? of(kpi) : null;
    }

    @Override
    public boolean containsKey(Object key) {
        return key instanceof Kpi kpi && wanted.test(kpi);
    }

    @Override
    public Set<Map.Entry<Kpi, Reading>> entrySet() {
        return KPIS.stream()
                .filter(wanted)
                .map(kpi -> Map.entry(kpi, of(kpi)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Reading of(Kpi kpi) {
        Reading reading = known[kpi.ordinal()];
        if (reading == null) {
            reading = read.apply(kpi);
            known[kpi.ordinal()] = reading;
        }
        return reading;
    }
}
