package dev.kvetch.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Replicas behind a router, their clients and their GPUs. The same scenario and seed give the same run. Thread-safe. */
public final class SimulatedFleet {
    public static final String EXPORTER = "dcgm";

    /** In place of a replica's number. */
    public static final int ALL = Settings.ALL;

    /** Settings change, and requests are routed, on this grid of seconds, so that scraping does not alter a run. */
    private static final double GRID = 0.05;

    private static final double BYTES_PER_STREAMED_TOKEN = 90;

    private final Scenario scenario;
    private final double epoch;
    private final double start;
    private final Random random;
    private final Settings settings;
    private final Traffic traffic;
    private final List<Replica> replicas = new ArrayList<>();
    private final UserLatency.Tally users = new UserLatency.Tally();
    private long cell;
    private double now;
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
        this.settings = new Settings(scenario, random);
        IntStream.range(0, scenario.replicas()).forEach(unused -> addReplica());
        this.traffic = new Traffic(random, replicas, users);
        beginCell();
    }

    public Scenario scenario() {
        return scenario;
    }

    /** Their names, in the order of their numbers. */
    public synchronized List<String> replicas() {
        return replicas.stream().map(replica -> replica.name).toList();
    }

    /** How much later than the scenario says this seed lets each fault begin. */
    public double delay() {
        return settings.delay();
    }

    /** The page of metrics at this time; empty while the replica is down. */
    public synchronized Optional<String> scrape(int replica, double time) {
        advanceTo(time);
        return replicas.get(replica).engine().map(engine -> engine.metrics.text());
    }

    public synchronized String scrapeGpus(double time) {
        advanceTo(time);
        return DcgmPage.of(scenario.hardware(), replicas);
    }

    /** As far as the run has come; empty while the replica is down. */
    public synchronized Optional<EngineState> engineState(int replica) {
        return replicas.get(replica).engine().map(Engine::engineState);
    }

    public synchronized double setting(Knob knob, int replica) {
        return settings.get(knob, replica, now);
    }

    /** It holds against the scenario until it is released. */
    public synchronized void set(Knob knob, int replica, double value) {
        settings.set(knob, replica, value);
    }

    public synchronized void release(Knob knob, int replica) {
        settings.release(knob, replica);
    }

    /** Runs to {@code to}, and tells what users felt from {@code from} on. */
    public synchronized UserLatency userLatency(double from, double to) {
        advanceTo(from);
        users.open();
        advanceTo(to);
        replicas.forEach(replica -> replica.engine().ifPresent(Engine::tallyUnfinished));
        long down =
                replicas.stream().filter(replica -> replica.engine().isEmpty()).count();
        return users.close(
                (int) down, setting(Knob.GATEWAY_DELAY, 0), setting(Knob.GATEWAY_BUFFER, 0) / BYTES_PER_STREAMED_TOKEN);
    }

    public synchronized void advanceTo(double time) {
        while (cellEnd() <= time) {
            now = cellEnd();
            replicas.forEach(replica -> replica.advanceTo(now));
            cell++;
            beginCell();
        }
        now = Math.max(now, time);
        replicas.forEach(replica -> replica.advanceTo(now));
    }

    double healthy(Knob knob) {
        return settings.healthy(knob);
    }

    /** It serves at once, with a cold cache. */
    synchronized void addReplica() {
        Replica replica = new Replica(replicas.size(), scenario, new Random(random.nextLong()), users);
        replica.read(settings, now);
        replica.supervise(now, 0, epoch);
        replicas.add(replica);
    }

    synchronized void restart(int replica) {
        settings.endProcess(replica);
        replicas.get(replica).restart(now);
    }

    synchronized boolean isUp(int replica, double time) {
        advanceTo(time);
        return replicas.get(replica).engine().isPresent();
    }

    /** Empty when the replica is down, or the request can never fit. */
    synchronized Optional<Job> submit(
            int replica, double time, int prefix, int prefixTokens, int promptTokens, int maxTokens) {
        advanceTo(time);
        Job job = new Job(now, prefix, prefixTokens, promptTokens, maxTokens, true);
        return replicas.get(replica)
                .engine()
                .filter(engine -> engine.submit(job))
                .map(engine -> job);
    }

    /** @param next when more can be expected */
    record Progress(int generated, String finishReason, double next) {}

    synchronized Progress progress(int replica, Job job, double time) {
        advanceTo(time);
        return new Progress(
                job.generated,
                job.finishReason,
                replicas.get(replica)
                        .engine()
                        .map(Engine::nextEvent)
                        .filter(next -> next > now)
                        .orElse(now + GRID));
    }

    synchronized void abandon(Job job) {
        job.abandoned = true;
    }

    private double cellEnd() {
        return start + (cell + 1) * GRID;
    }

    private void beginCell() {
        boolean refresh = now - lastRefresh >= scenario.gpuRefresh() - GRID / 2 || cell == 1;
        for (Replica replica : replicas) {
            if (cell % 10 == 0) {
                replica.read(settings, now);
            }
            replica.supervise(now, GRID, epoch);
            if (refresh) {
                replica.gpu.refresh(now - lastRefresh, replica.get(Knob.CLOCK), replica.get(Knob.STALLED) > 0);
            }
        }
        lastRefresh = refresh ? now : lastRefresh;
        traffic.send(now, GRID);
    }
}
