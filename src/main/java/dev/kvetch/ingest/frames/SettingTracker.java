package dev.kvetch.ingest.frames;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.topology.Placement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How one replica is set up, in an operator's words, and what changed from one scrape to the next. */
final class SettingTracker {
    /** The KV pool is what memory is left after start-up, which differs a little each time. */
    private static final double CAPACITY_WOBBLE = 0.05;

    private Map<String, String> settings = Map.of();
    private Map<String, String> lastDeclared = Map.of();
    private List<Object> readFrom = List.of();
    private double capacity = Double.NaN;

    /** The same object for as long as nothing changes. */
    Map<String, String> settings() {
        return settings;
    }

    /**
     * Returns a sentence for each setting that has changed. One that the metrics leave out for a while keeps its value.
     *
     * @param declared from the pod's spec. The engine's own word outranks it.
     */
    List<String> update(Binding binding, double[] values, Frame levels, Map<String, String> declared) {
        double reported = levels.value(Signal.KV_CAPACITY);
        if (reported > 0 && !(Math.abs(reported / capacity - 1) < CAPACITY_WOBBLE)) {
            capacity = reported;
        }
        double limit = levels.value(Signal.BATCH_LIMIT);
        Map<String, Double> numbers = binding.readSettings(values);
        List<Object> inputs = List.of(binding, numbers, capacity, limit, declared);
        if (inputs.equals(readFrom)) {
            return List.of();
        }
        Map<String, String> now = new TreeMap<>(settings);
        now.keySet().removeAll(lastDeclared.keySet());
        now.putAll(declared);
        now.putAll(binding.readTextSettings(values));
        numbers.forEach((name, value) -> now.put(name, Quantities.format(Unit.COUNT, value)));
        Map.of(Kpi.KV_CAPACITY, capacity, Kpi.BATCH_LIMIT, limit).forEach((kpi, value) -> {
            if (value > 0) {
                now.put(kpi.label(), kpi.unit().format(value));
            }
        });
        List<String> changes = Placement.differences(settings, now).stream()
                .map(name -> name + " changed from " + settings.get(name) + " to " + now.get(name))
                .toList();
        readFrom = inputs;
        lastDeclared = declared;
        settings = Collections.unmodifiableMap(now);
        return changes;
    }
}
