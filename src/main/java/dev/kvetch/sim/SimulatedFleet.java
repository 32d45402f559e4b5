package dev.kvetch.sim;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replicas behind a router, their clients and their GPUs. The same scenario and seed give the same run. Thread-safe. */
public final class SimulatedFleet {
    public static final String EXPORTER = "dcgm";

    /** Settings change, and requests are routed, on this grid of seconds, so that scraping does not alter a run. */
    private static final double GRID = 0.05;

    private static final double LENGTH_SPREAD = 0.5;
    private static final double VARIATION = 0.15;
    private static final double BURST_SECONDS = 12;
    private static final double START_UP_SECONDS = 12;
    private static final double DAY = 86_400;
    private static final int MOST_QUEUED = 5000;

    private final class Replica {
        final int index;
        final SimulatedGpu gpu = new SimulatedGpu(scenario.card());
        final Random luck = new Random(random.nextLong());
        final double[] settings = new double[Knob.values().length];
        final Deque<Job> incoming = new ArrayDeque<>();

        @Nullable
        Engine engine;

        double deadUntil = Double.NEGATIVE_INFINITY;
        double nextHugePrompt = Double.NEGATIVE_INFINITY;

        Replica(int index) {
            this.index = index;
        }

        double get(Knob knob) {
            return settings[knob.ordinal()];
        }

        void advanceTo(double until) {
            Engine alive = engine;
            while (alive != null && !incoming.isEmpty() && incoming.getFirst().arrived <= until) {
                alive.advanceTo(incoming.getFirst().arrived);
                alive.submit(incoming.removeFirst());
            }
            if (alive != null) {
                alive.advanceTo(until);
            }
        }
    }

    private final Scenario scenario;
    private final double epoch;
    private final double start;
    private final Random random;
    private final double[] scales = new double[Knob.values().length];
    private final List<Replica> replicas = new ArrayList<>();
    private final double delay;
    private long cell;
    private double now;
    private double credit;
    private double burstUntil = Double.NEGATIVE_INFINITY;
    private double lastRefresh;

    /**
     * @param start the scenario's time at which the engines start; negative to give them a healthy past
     * @param epochMillis the wall-clock time of the scenario's time 0
     */
    public SimulatedFleet(Scenario scenario, long seed, double start, long epochMillis) {
        this.scenario = scenario;
        this.epoch = epochMillis / 1000.0;
        this.start = start;
        this.now = start;
        this.lastRefresh = start;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        for (Knob knob : Knob.values()) {
            scales[knob.ordinal()] = knob.varies() ? 1 + VARIATION * (2 * random.nextDouble() - 1) : 1;
        }
        this.delay = 5 * random.nextDouble();
        IntStream.range(0, scenario.replicas()).forEach(index -> replicas.add(new Replica(index)));
        beginCell();
    }

    /** The replicas' names, and last the exporter's. */
    public List<String> sources() {
        return Stream.concat(replicas.stream().map(replica -> "vllm-" + replica.index), Stream.of(EXPORTER))
                .toList();
    }

    /** How much later than the scenario says this seed lets each fault begin. */
    public double delay() {
        return delay;
    }

    /** The page of metrics at this time; empty while the replica is down. */
    public synchronized Optional<String> scrape(int source, double time) {
        advanceTo(time);
        return source == replicas.size()
                ? Optional.of(exporterText())
                : Optional.ofNullable(replicas.get(source).engine).map(engine -> engine.metrics.text());
    }

    boolean hasGateway() {
        return scenario.gateway();
    }

    synchronized boolean isUp(int source, double time) {
        advanceTo(time);
        return source == replicas.size() || replicas.get(source).engine != null;
    }

    /** A setting that is the same for the whole fleet, as it stands now. */
    synchronized double setting(Knob knob) {
        return replicas.get(0).get(knob);
    }

    /** Empty when the replica is down, or the request can never fit. */
    synchronized Optional<Job> submit(
            int replica, double time, int prefix, int prefixTokens, int promptTokens, int maxTokens) {
        advanceTo(time);
        Job job = new Job(now, prefix, prefixTokens, promptTokens, maxTokens, true);
        return Optional.ofNullable(replicas.get(replica).engine)
                .filter(engine -> engine.submit(job))
                .map(engine -> job);
    }

    /** @param next when more can be expected */
    record Progress(int generated, String finishReason, double next) {}

    synchronized Progress progress(int replica, Job job, double time) {
        advanceTo(time);
        Engine engine = replicas.get(replica).engine;
        return new Progress(
                job.generated,
                job.finishReason,
                engine != null && engine.nextEvent() > now ? engine.nextEvent() : now + GRID);
    }

    synchronized void abandon(Job job) {
        job.abandoned = true;
    }

    private void advanceTo(double time) {
        while (cellEnd() <= time) {
            now = cellEnd();
            replicas.forEach(replica -> replica.advanceTo(now));
            cell++;
            beginCell();
        }
        now = Math.max(now, time);
        replicas.forEach(replica -> replica.advanceTo(now));
    }

    private double cellEnd() {
        return start + (cell + 1) * GRID;
    }

    private void beginCell() {
        boolean refresh = now - lastRefresh >= scenario.gpuRefresh() - GRID / 2 || cell == 1;
        for (Replica replica : replicas) {
            if (cell % 10 == 0) {
                for (Knob knob : Knob.values()) {
                    replica.settings[knob.ordinal()] =
                            scenario.get(knob, replica.index, now - delay) * scales[knob.ordinal()];
                }
            }
            supervise(replica);
            if (refresh) {
                replica.gpu.refresh(now - lastRefresh, replica.get(Knob.CLOCK), replica.get(Knob.STALLED) > 0);
            }
            sendHugePrompt(replica);
        }
        lastRefresh = refresh ? now : lastRefresh;
        route();
    }

    private void supervise(Replica replica) {
        if (replica.engine != null && !replica.gpu.leak(replica.get(Knob.LEAK) * Card.GIB * GRID)) {
            replica.deadUntil = now + START_UP_SECONDS;
        }
        boolean down = replica.get(Knob.DOWN) > 0 || now < replica.deadUntil;
        if (down && replica.engine != null) {
            replica.engine.kill();
            replica.engine = null;
            replica.incoming.clear();
            replica.gpu.free();
        } else if (!down && replica.engine == null) {
            replica.engine = new Engine(now, epoch, replica::get, replica.gpu, replica.luck);
        }
    }

    /** Poisson arrivals, each sent to a living replica by weight. */
    private void route() {
        Replica any = replicas.get(0);
        if (any.get(Knob.BURST_EVERY) > 0 && random.nextDouble() < GRID / any.get(Knob.BURST_EVERY)) {
            burstUntil = now + BURST_SECONDS;
        }
        double rate =
                replicas.stream().mapToDouble(replica -> replica.get(Knob.RATE)).sum()
                        * (1 - any.get(Knob.DAILY_SWING) * Math.cos(2 * Math.PI * now / DAY))
                        * (now < burstUntil ? any.get(Knob.BURST_FACTOR) : 1);
        double expected = rate * GRID;
        for (credit -= expected; credit < 0; credit -= Math.log(1 - random.nextDouble())) {
            double arrival = Math.max(now, now + GRID * (1 + credit / expected));
            double pick = random.nextDouble()
                    * replicas.stream()
                            .filter(replica -> replica.engine != null)
                            .mapToDouble(replica -> replica.get(Knob.WEIGHT))
                            .sum();
            for (Replica replica : replicas) {
                pick -= replica.engine == null ? 0 : replica.get(Knob.WEIGHT);
                if (pick < 0) {
                    send(replica, arrival, length(replica.get(Knob.USER_TOKENS)));
                    break;
                }
            }
        }
    }

    private void sendHugePrompt(Replica replica) {
        double every = replica.get(Knob.HUGE_PROMPT_EVERY);
        if (every > 0 && now >= replica.nextHugePrompt) {
            replica.nextHugePrompt = now + every * (0.6 + 0.8 * random.nextDouble());
            send(replica, now, (int) (replica.get(Knob.HUGE_PROMPT_TOKENS) * (0.8 + 0.4 * random.nextDouble())));
        }
    }

    private void send(Replica replica, double arrival, int userTokens) {
        int prefix = random.nextDouble() < replica.get(Knob.SHARED)
                ? random.nextInt((int) replica.get(Knob.PREFIXES))
                : Job.NO_PREFIX;
        int prefixTokens = (int) replica.get(Knob.PREFIX_TOKENS);
        int wanted = length(replica.get(Knob.OUTPUT_TOKENS));
        // Clients cap answers at a round number, which the longest few run into.
        int cap = 256 * (int) Math.ceil(2.5 * replica.get(Knob.OUTPUT_TOKENS) / 256);
        if (replica.engine != null && replica.engine.queued() < MOST_QUEUED) {
            // A prefix of another length is another text.
            int text = prefix == Job.NO_PREFIX ? prefix : prefix + prefixTokens * 1009;
            replica.incoming.add(new Job(
                    arrival, text, prefixTokens, prefixTokens + userTokens, Math.min(wanted, cap), wanted > cap));
        }
    }

    private int length(double median) {
        return Math.max(2, (int) (median * Math.exp(LENGTH_SPREAD * random.nextGaussian())));
    }

    private String exporterText() {
        StringBuilder text = new StringBuilder();
        for (int field = 0; field < SimulatedGpu.FIELDS.size(); field++) {
            String name = "DCGM_FI_" + SimulatedGpu.FIELDS.get(field);
            text.append("# TYPE ").append(name).append(name.contains("TOTAL") ? " counter\n" : " gauge\n");
            for (Replica replica : replicas) {
                if (!replica.gpu.values().isEmpty()) {
                    text.append(name + "{gpu=\"" + replica.index % 8 + "\",UUID=\"GPU-51300000-0000-0000-0000-"
                            + (100_000_000_000L + replica.index) + "\",modelName=\"" + scenario.card().modelName
                            + "\",Hostname=\"sim-" + replica.index / 8 + "\",pod=\"vllm-" + replica.index + "\"} ");
                    text.append(replica.gpu.values().get(field)).append('\n');
                }
            }
        }
        return text.toString();
    }
}
