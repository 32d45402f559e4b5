package dev.kvetch.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Replicas behind a router, their clients and their GPUs. The same scenario and seed give the same run. Thread-safe. */
public final class SimulatedFleet {
    public static final String EXPORTER = "dcgm";
    public static final String ROUTER = "router";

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
    private final Optional<Router> router;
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
        int prefillReplicas = scenario.layout().prefill();
        PrefillPool prefill = new PrefillPool(replicas.subList(0, prefillReplicas));
        this.router = scenario.layout().router()
                ? Optional.of(new Router(
                        replicas,
                        prefill,
                        users,
                        new Random(random.nextLong()),
                        new RouterMetrics(scenario.hardware().model().served(), epoch + start)))
                : Optional.empty();
        this.traffic = new Traffic(
                random, replicas, replicas.subList(prefillReplicas, replicas.size()), users, prefill, router);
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
        return replicas.get(replica).server().map(Server::metrics);
    }

    /** Empty for a fleet without a router. */
    public synchronized Optional<String> scrapeRouter(double time) {
        advanceTo(time);
        return router.map(Router::metrics);
    }

    public synchronized String scrapeGpus(double time) {
        advanceTo(time);
        return DcgmPage.of(scenario.hardware(), replicas);
    }

    /** Of its first rank, as far as the run has come; empty while the replica is down. */
    public synchronized Optional<EngineState> engineState(int replica) {
        return replicas.get(replica)
                .server()
                .map(server -> server.engines().get(0).engineState());
    }

    public synchronized double setting(Knob knob, int replica) {
        return settings.get(knob, replica, ALL, now);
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
        Stream.concat(
                        router.stream().flatMap(Router::jobs),
                        replicas.stream()
                                .flatMap(replica -> replica.server().stream())
                                .flatMap(Server::jobs))
                .forEach(job -> users.waited(job, now));
        long down =
                replicas.stream().filter(replica -> replica.server().isEmpty()).count();
        return users.close(
                (int) down, setting(Knob.GATEWAY_DELAY, 0), setting(Knob.GATEWAY_BUFFER, 0) / BYTES_PER_STREAMED_TOKEN);
    }

    /** Prefill replicas come first in the list, so what they hand over is never in a decode replica's past. */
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
        Replica replica = new Replica(replicas.size(), scenario, new Random(random.nextLong()));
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
        return replicas.get(replica).server().isPresent();
    }

    /** Whether users' requests are routed to it. */
    synchronized boolean isServing(int replica, double time) {
        advanceTo(time);
        return replicas.get(replica).weight() > 0;
    }

    /** Empty when the replica is down, or the request can never fit. */
    synchronized Optional<Job> submit(
            int replica, double time, int prefix, int prefixTokens, int promptTokens, int maxTokens) {
        advanceTo(time);
        Job job = new Job(users, now, prefix, prefixTokens, promptTokens, maxTokens, true);
        Optional<Server> server = replicas.get(replica).server().filter(alive -> alive.fits(job));
        server.ifPresent(alive -> alive.receive(job));
        return server.map(alive -> job);
    }

    /** @param next when more can be expected */
    record Progress(int generated, String finishReason, double next) {}

    synchronized Progress progress(int replica, Job job, double time) {
        advanceTo(time);
        return new Progress(
                job.generated,
                job.finishReason,
                replicas.get(replica)
                        .server()
                        .map(Server::nextEvent)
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
                replica.ranks.forEach(rank -> rank.refreshGpu(now - lastRefresh));
            }
        }
        lastRefresh = refresh ? now : lastRefresh;
        router.ifPresent(picker -> picker.refresh(now));
        traffic.send(now, GRID);
    }
}
