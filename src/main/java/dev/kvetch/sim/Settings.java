package dev.kvetch.sim;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** The settings in force: the scenario's, as the seed varies them, and over those whatever an operator has set. */
final class Settings {
    static final int ALL = -1;

    /** The faults that live in an engine's process, and end with it. */
    private static final Set<Knob> OF_THE_PROCESS =
            EnumSet.of(Knob.STALLED, Knob.DOWN, Knob.ERROR_SHARE, Knob.LEAK, Knob.KV_LEAK);

    private record Key(Knob knob, int replica) {}

    private final Scenario scenario;
    private final double[] scales = new double[Knob.values().length];
    private final double delay;
    private final Map<Key, Double> set = new HashMap<>();
    private final Set<Key> cured = new HashSet<>();

    Settings(Scenario scenario, Random random) {
        this.scenario = scenario;
        for (Knob knob : Knob.values()) {
            scales[knob.ordinal()] = knob.varies() ? 1 + scenario.variation() * (2 * random.nextDouble() - 1) : 1;
        }
        this.delay = (scenario.variation() > 0 ? 5 : 0) * random.nextDouble();
    }

    /** How much later than the scenario says this seed lets each fault begin. */
    double delay() {
        return delay;
    }

    /** @param rank {@link #ALL} for the replica as a whole, which has the faults of each of its ranks */
    double get(Knob knob, int replica, int rank, double time) {
        double scripted = scenario.get(knob, replica, rank, time - delay) * scales[knob.ordinal()];
        if (set.isEmpty() && cured.isEmpty()) {
            return scripted;
        }
        Key key = new Key(knob, replica);
        // A remedy fixes the current fault, and not the next one.
        if (scripted == 0 && rank == ALL) {
            cured.remove(key);
        }
        return set.getOrDefault(key, cured.contains(key) ? 0 : set.getOrDefault(new Key(knob, ALL), scripted));
    }

    /** As it is before any fault. */
    double healthy(Knob knob) {
        return scenario.get(knob, 0, ALL, Double.NEGATIVE_INFINITY) * scales[knob.ordinal()];
    }

    void set(Knob knob, int replica, double value) {
        release(knob, replica);
        set.put(new Key(knob, replica), value);
    }

    void release(Knob knob, int replica) {
        set.keySet().removeIf(key -> key.knob() == knob && (replica == ALL || key.replica() == replica));
    }

    void endProcess(int replica) {
        for (Knob knob : OF_THE_PROCESS) {
            release(knob, replica);
            cured.add(new Key(knob, replica));
        }
    }
}
