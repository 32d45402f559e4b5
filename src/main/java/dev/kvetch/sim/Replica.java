package dev.kvetch.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One replica of the fleet: its settings, its ranks, and the server that runs there, when one does. */
final class Replica {
    private static final double START_UP_SECONDS = 12;
    private static final int MOST_QUEUED = 5000;

    final int index;
    final String name;
    final List<Rank> ranks;
    double nextHugePrompt = Double.NEGATIVE_INFINITY;

    private final Scenario scenario;
    private final Random luck;
    private final double[] settings = new double[Knob.values().length];
    private @Nullable Server server;
    private double deadUntil = Double.NEGATIVE_INFINITY;

    Replica(int index, Scenario scenario, Random luck) {
        this.index = index;
        this.name = scenario.replicaName(index);
        this.ranks = IntStream.range(0, scenario.layout().ranks())
                .mapToObj(rank -> new Rank(index, rank, scenario.hardware()))
                .toList();
        this.scenario = scenario;
        this.luck = luck;
    }

    Optional<Server> server() {
        return Optional.ofNullable(server);
    }

    /** One for each rank; none while it is down. */
    List<Engine.Report> reports() {
        return server().stream()
                .flatMap(alive -> alive.engines().stream())
                .map(Engine::report)
                .toList();
    }

    double get(Knob knob) {
        return settings[knob.ordinal()];
    }

    void read(Settings from, double time) {
        for (Knob knob : Knob.values()) {
            settings[knob.ordinal()] = from.get(knob, index, Settings.ALL, time);
        }
        ranks.forEach(rank -> rank.read(from, time));
    }

    /** Whether it may be sent anything new. */
    boolean ready() {
        return server != null && get(Knob.DRAINING) == 0 && get(Knob.WEIGHT) > 0;
    }

    /** Its weight at the router, which sends no user's request straight to a prefill replica. */
    double weight() {
        return ready() && !scenario.layout().onlyPrefills(index) ? get(Knob.WEIGHT) : 0;
    }

    void receive(Job job, double time) {
        job.arrived = time;
        if (server != null && server.queued() < MOST_QUEUED) {
            server.receive(job);
        } else {
            job.end(Job.ERROR, time);
        }
    }

    void advanceTo(double until) {
        if (server != null) {
            server.advanceTo(until);
        }
    }

    void restart(double now) {
        deadUntil = now + START_UP_SECONDS;
    }

    /** Ends and starts the server, as its settings and its memory demand. A rank that dies takes the others with it. */
    void supervise(double now, double seconds, double epoch) {
        for (Rank rank : ranks) {
            if (server != null && !rank.gpu.leak(rank.get(Knob.LEAK) * GpuModel.GIB * seconds)) {
                restart(now);
            }
        }
        boolean down = get(Knob.DOWN) > 0 || now < deadUntil;
        if (down && server != null) {
            server.kill(now);
            server = null;
            ranks.forEach(rank -> rank.gpu.free());
        } else if (!down && server == null) {
            server = start(now, epoch);
        }
    }

    private Server start(double now, double epoch) {
        List<EngineMetrics> metrics = scenario.engineKind()
                .metrics(new Launch(
                        scenario.hardware().model().served(),
                        epoch + now,
                        get(Knob.DRAFT_TOKENS) > 0,
                        scenario.layout()));
        List<Engine> engines = new ArrayList<>();
        for (Rank rank : ranks) {
            // Ranks that shared their luck would draw it in an order that depends on when they are scraped.
            Random own = engines.isEmpty() ? luck : new Random(luck.nextLong());
            engines.add(new Engine(now, metrics.get(engines.size()), rank::get, rank.gpu, own));
        }
        return new Server(now, engines, this::get);
    }
}
