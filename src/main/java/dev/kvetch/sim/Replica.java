package dev.kvetch.sim;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** One replica of the fleet: its settings, its cards, and the engine that runs there, when one does. */
final class Replica {
    private static final double START_UP_SECONDS = 12;
    private static final int MOST_QUEUED = 5000;

    final int index;
    final String name;
    final SimulatedGpu gpu;
    double nextHugePrompt = Double.NEGATIVE_INFINITY;

    private final Scenario scenario;
    private final Random luck;
    private final UserLatency.Tally users;
    private final double[] settings = new double[Knob.values().length];
    private final Deque<Job> incoming = new ArrayDeque<>();
    private @Nullable Engine engine;
    private double deadUntil = Double.NEGATIVE_INFINITY;

    Replica(int index, Scenario scenario, Random luck, UserLatency.Tally users) {
        this.index = index;
        this.name = scenario.replicaName(index);
        this.gpu = new SimulatedGpu(scenario.hardware());
        this.scenario = scenario;
        this.luck = luck;
        this.users = users;
    }

    Optional<Engine> engine() {
        return Optional.ofNullable(engine);
    }

    double get(Knob knob) {
        return settings[knob.ordinal()];
    }

    void read(Settings from, double time) {
        for (Knob knob : Knob.values()) {
            settings[knob.ordinal()] = from.get(knob, index, time);
        }
    }

    /** Its weight at the router, which passes over one that is down. */
    double weight() {
        return engine == null ? 0 : get(Knob.WEIGHT);
    }

    void receive(Job job) {
        if (engine != null && engine.queued() < MOST_QUEUED) {
            incoming.add(job);
        } else {
            users.lost();
        }
    }

    void advanceTo(double until) {
        Engine alive = engine;
        while (alive != null && !incoming.isEmpty() && incoming.getFirst().arrived <= until) {
            alive.advanceTo(incoming.getFirst().arrived);
            if (!alive.submit(incoming.removeFirst())) {
                users.lost();
            }
        }
        if (alive != null) {
            alive.advanceTo(until);
        }
    }

    void restart(double now) {
        deadUntil = now + START_UP_SECONDS;
    }

    /** Ends and starts the engine, as its settings and its memory demand. */
    void supervise(double now, double seconds, double epoch) {
        if (engine != null && !gpu.leak(get(Knob.LEAK) * GpuModel.GIB * seconds)) {
            restart(now);
        }
        boolean down = get(Knob.DOWN) > 0 || now < deadUntil;
        if (down && engine != null) {
            engine.kill();
            engine = null;
            incoming.clear();
            gpu.free();
        } else if (!down && engine == null) {
            EngineMetrics metrics = scenario.engineKind()
                    .metrics(scenario.hardware().model().served(), epoch + now, get(Knob.DRAFT_TOKENS) > 0);
            engine = new Engine(now, metrics, this::get, gpu, luck, users);
        }
    }
}
