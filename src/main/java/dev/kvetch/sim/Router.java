package dev.kvetch.sim;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** llm-d's endpoint picker with flow control: while the pool is saturated, requests wait here and reach no engine. */
final class Router implements Client {
    /** A replica counts as full with so many waiting, or with this share of its KV cache in use. */
    private static final double FULL_QUEUE = 5;

    private static final double FULL_KV = 0.8;
    private static final double LONGEST_WAIT = 60;
    private static final int MOST_QUEUED = 5000;

    /** A ready replica, as the router last read it, and what was sent there since. */
    private static final class Endpoint {
        final Replica replica;
        final double kvUsage;
        int waiting;

        Endpoint(Replica replica) {
            List<Engine.Report> reports = replica.reports();
            this.replica = replica;
            this.kvUsage =
                    reports.stream().mapToDouble(Engine.Report::kvUsage).max().orElse(0);
            this.waiting = reports.stream().mapToInt(Engine.Report::waiting).sum();
        }
    }

    private final List<Replica> replicas;
    private final PrefillPool prefill;
    private final Client users;
    private final Random random;
    private final RouterMetrics metrics;
    private final Deque<Job> queue = new ArrayDeque<>();
    private List<Endpoint> endpoints = List.of();

    Router(List<Replica> replicas, PrefillPool prefill, Client users, Random random, RouterMetrics metrics) {
        this.replicas = replicas;
        this.prefill = prefill;
        this.users = users;
        this.random = random;
        this.metrics = metrics;
    }

    /** Reads the replicas' gauges, and lets requests go as far as those allow. */
    void refresh(double now) {
        endpoints = replicas.stream()
                .filter(replica -> replica.weight() > 0)
                .map(Endpoint::new)
                .toList();
        double patience = replicas.get(0).get(Knob.CLIENT_TIMEOUT);
        while (!queue.isEmpty() && now - queue.getFirst().sent > Math.min(LONGEST_WAIT, patience)) {
            drop(
                    queue.removeFirst(),
                    patience < LONGEST_WAIT ? RouterMetrics.Outcome.CANCELLED : RouterMetrics.Outcome.EXPIRED,
                    now);
        }
        dispatch(now);
    }

    void receive(Job job) {
        if (queue.size() >= MOST_QUEUED) {
            drop(job, RouterMetrics.Outcome.REJECTED, job.sent);
        } else {
            queue.add(job);
            dispatch(job.sent);
        }
    }

    Stream<Job> jobs() {
        return queue.stream();
    }

    String metrics() {
        return metrics.text(queue.size(), saturation(), endpoints.size());
    }

    @Override
    public void token(Job job, double time) {
        if (job.generated > 0) {
            metrics.nextChunk(time - job.lastToken);
        }
        users.token(job, time);
    }

    @Override
    public void ended(Job job, double time) {
        metrics.ended(job, time);
        users.ended(job, time);
    }

    private void dispatch(double time) {
        while (!queue.isEmpty() && saturation() < 1) {
            Job job = queue.removeFirst();
            Endpoint endpoint = pick();
            endpoint.waiting++;
            metrics.left(RouterMetrics.Outcome.DISPATCHED, time - job.sent);
            job.client = this;
            prefill.send(job, endpoint.replica, time);
        }
    }

    private void drop(Job job, RouterMetrics.Outcome outcome, double time) {
        metrics.left(outcome, time - job.sent);
        job.end(Job.ERROR, time);
    }

    /** An empty pool counts as full. */
    private double saturation() {
        return endpoints.stream()
                .mapToDouble(endpoint -> Math.max(endpoint.waiting / FULL_QUEUE, endpoint.kvUsage / FULL_KV))
                .average()
                .orElse(1);
    }

    /** By weight, among those with the shortest queue. */
    private Endpoint pick() {
        int shortest =
                endpoints.stream().mapToInt(endpoint -> endpoint.waiting).min().orElseThrow();
        List<Endpoint> best = endpoints.stream()
                .filter(endpoint -> endpoint.waiting == shortest)
                .toList();
        return Traffic.byWeight(best, endpoint -> endpoint.replica.weight(), random)
                .orElse(best.get(0));
    }
}
