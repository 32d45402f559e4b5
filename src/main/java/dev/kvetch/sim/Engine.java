package dev.kvetch.sim;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One engine process: a queue, continuous batching with chunked prefill and speculation, and preemption. */
final class Engine {
    private static final double STEP_OVERHEAD = 0.002;
    private static final double OVERHEAD_PER_REQUEST = 0.000_05;
    private static final double DRAFT_COST = 0.06;

    /** What the API server spends on a request before the scheduler sees it. */
    private static final double FRONT_END = 0.003;

    private static final int SECONDS_SHOWN = 8;
    private static final int MOST_WAITING_SHOWN = 200;

    final EngineMetrics metrics;
    private final ToDoubleFunction<Knob> setting;
    private final SimulatedGpu gpu;
    private final Random random;
    private final UserLatency.Tally users;
    private final KvPool pool = new KvPool();
    private final Deque<EngineState.Step> steps = new ArrayDeque<>();
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final List<Job> running = new ArrayList<>();
    private double time;
    private long evicted;
    private int preemptions;

    /** Requests that arrive during a step are not seen until the next is scheduled. */
    private int leftWaiting;

    /** When the step in progress ends; NaN between steps. */
    private double stepEnd = Double.NaN;

    Engine(
            double started,
            EngineMetrics metrics,
            ToDoubleFunction<Knob> setting,
            SimulatedGpu gpu,
            Random random,
            UserLatency.Tally users) {
        this.time = started;
        this.metrics = metrics;
        this.setting = setting;
        this.gpu = gpu;
        this.random = random;
        this.users = users;
        sizePool();
    }

    /** False when the request could never fit, which a server answers with an error. */
    boolean submit(Job job) {
        return fits(job) && waiting.add(job);
    }

    int queued() {
        return waiting.size();
    }

    double nextEvent() {
        return stepEnd;
    }

    void advanceTo(double until) {
        // A hung loop neither steps nor writes its gauges.
        if (get(Knob.STALLED) > 0) {
            time = until;
            stepEnd = Double.isNaN(stepEnd) ? stepEnd : Math.max(stepEnd, until);
            return;
        }
        while (true) {
            if (Double.isNaN(stepEnd)) {
                beginStep();
            }
            if (!(stepEnd <= until)) {
                break;
            }
            time = stepEnd;
            stepEnd = Double.NaN;
            endStep();
        }
        time = until;
    }

    /** The process is gone, and with it every request. */
    void kill() {
        jobs().forEach(job -> {
            job.finishReason = "error";
            users.ended(job);
        });
    }

    void tallyUnfinished() {
        jobs().forEach(job -> users.waited(job, time));
    }

    EngineState engineState() {
        return new EngineState(
                time,
                get(Knob.STALLED) > 0,
                waiting.stream().limit(MOST_WAITING_SHOWN).map(Job::engineState).toList(),
                waiting.size(),
                running.stream().map(Job::engineState).toList(),
                (int) get(Knob.MAX_BATCH),
                new EngineState.Pool(pool.capacity(), pool.held(), pool.idle(), evicted, preemptions),
                List.copyOf(steps));
    }

    private Stream<Job> jobs() {
        return Stream.concat(waiting.stream(), running.stream());
    }

    private boolean fits(Job job) {
        return job.promptTokens + job.outputTokens + get(Knob.DRAFT_TOKENS) <= pool.capacity();
    }

    private void sizePool() {
        double bytes = get(Knob.KV_TOKENS) > 0
                ? get(Knob.KV_TOKENS) * gpu.hardware.model().kvBytesPerToken(16)
                : gpu.hardware.poolBytes(get(Knob.MEMORY_SHARE));
        int tokens = Math.max(16, (int) (bytes / kvBytesPerToken()));
        if (tokens != pool.capacity()) {
            pool.resize(tokens);
            metrics.pool(tokens, bytes, gpu.reserve(bytes));
        }
    }

    private double kvBytesPerToken() {
        return gpu.hardware.model().kvBytesPerToken(get(Knob.KV_BITS));
    }

    /** The part of its prompt that a job computes next. */
    private int chunk(Job job, int budget) {
        return Math.min(
                get(Knob.CHUNK_TOKENS) > 0 ? Math.min(budget, (int) get(Knob.CHUNK_TOKENS)) : budget, job.uncomputed());
    }

    private void beginStep() {
        sizePool();
        dropAbandoned();
        int drafts = (int) get(Knob.DRAFT_TOKENS);
        int budget = (int) get(Knob.STEP_TOKENS);
        boolean preempted = false;
        for (int i = 0; i < running.size() && budget > 0; i++) {
            Job job = running.get(i);
            int tokens = job.decoding() ? 1 + drafts : chunk(job, budget);
            // The newest request gives way, even if that is the one asking.
            while (i < running.size() && !pool.reserve(tokens)) {
                Job victim = running.remove(running.size() - 1);
                evicted += victim.computed - victim.shared;
                preemptions++;
                victim.preempted = true;
                pool.release(victim);
                waiting.addFirst(victim);
                metrics.preempted();
                preempted = true;
            }
            if (i < running.size()) {
                job.scheduled = tokens;
                budget -= tokens;
            }
        }
        while (!preempted && budget > 0 && !waiting.isEmpty() && running.size() < get(Knob.MAX_BATCH)) {
            Job job = waiting.getFirst();
            metrics.lookedUp(job.promptTokens + job.generated, pool.attach(job));
            int tokens = chunk(job, budget);
            if (!pool.reserve(tokens)) {
                pool.release(job);
                break;
            }
            job.scheduled = tokens;
            if (Double.isNaN(job.firstScheduled)) {
                job.firstScheduled = time;
                job.cached = job.shared;
                metrics.admitted(job);
            }
            running.add(waiting.removeFirst());
            budget -= tokens;
        }
        leftWaiting = waiting.size();
        stepEnd = running.isEmpty() ? Double.NaN : time + stepSeconds(drafts);
        if (running.isEmpty()) {
            metrics.gauges(0, waiting.size(), pool.usage());
        } else {
            steps.add(new EngineState.Step(
                    time,
                    stepEnd - time,
                    running.stream()
                            .filter(job -> !job.decoding())
                            .mapToInt(job -> job.scheduled)
                            .sum()));
            while (steps.getFirst().start() + steps.getFirst().seconds() < time - SECONDS_SHOWN) {
                steps.removeFirst();
            }
        }
    }

    private double stepSeconds(int drafts) {
        double tokens = 0;
        double pairs = 0;
        double context = 0;
        for (Job job : running) {
            tokens += job.scheduled;
            pairs += job.scheduled * (job.computed + job.scheduled / 2.0);
            context += job.scheduled > 0 ? job.computed + job.scheduled : 0;
        }
        double host = STEP_OVERHEAD * (1 + random.nextDouble())
                + OVERHEAD_PER_REQUEST * running.size()
                + get(Knob.HOST_DELAY);
        return gpu.run(tokens, pairs, context * kvBytesPerToken(), drafts * DRAFT_COST, get(Knob.CLOCK)) + host;
    }

    private void endStep() {
        int stepTokens = 0;
        for (Iterator<Job> jobs = running.iterator(); jobs.hasNext(); ) {
            Job job = jobs.next();
            int drafted = job.decoding() ? Math.max(0, job.scheduled - 1) : 0;
            int accepted = 0;
            while (accepted < drafted
                    && job.generated + accepted + 1 < job.outputTokens
                    && random.nextDouble() < get(Knob.ACCEPTANCE)) {
                accepted++;
            }
            pool.giveBack(drafted - accepted);
            job.computed += job.scheduled - drafted + accepted;
            job.scheduled = 0;
            pool.publish(job);
            if (job.uncomputed() > 0) {
                continue;
            }
            stepTokens += 1 + accepted + (job.generated == 0 ? job.promptTokens : 0);
            boolean fails = job.generated == 0 && random.nextDouble() < get(Knob.ERROR_SHARE);
            emit(job, 1 + accepted, drafted);
            if (fails || job.generated >= job.outputTokens) {
                String ordinaryEnd = job.capped ? "length" : "stop";
                job.finishReason = fails ? "error" : ordinaryEnd;
                metrics.finished(job, time);
                users.ended(job);
                pool.release(job);
                jobs.remove();
            }
        }
        metrics.stepped(steps.getLast().prefilled(), stepTokens);
        metrics.gauges(running.size(), leftWaiting, pool.usage());
    }

    private void emit(Job job, int tokens, int drafted) {
        users.waited(job, time);
        if (job.generated == 0) {
            job.firstToken = time;
            metrics.firstToken(job, time - job.arrived + FRONT_END);
        } else {
            metrics.nextTokens(time - job.lastToken, tokens, drafted);
        }
        job.lastToken = time;
        job.generated += tokens;
    }

    private void dropAbandoned() {
        double timeout = get(Knob.CLIENT_TIMEOUT);
        Predicate<Job> dropped = job -> {
            if (job.abandoned || time - job.arrived > timeout || !fits(job)) {
                job.finishReason = "abort";
                metrics.aborted();
                users.ended(job);
                pool.release(job);
            }
            return !job.finishReason.isEmpty();
        };
        waiting.removeIf(dropped);
        running.removeIf(dropped);
    }

    private double get(Knob knob) {
        return setting.applyAsDouble(knob);
    }
}
