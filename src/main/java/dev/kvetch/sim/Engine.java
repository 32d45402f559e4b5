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

    final EngineMetrics metrics;
    private final ToDoubleFunction<Knob> setting;
    private final SimulatedGpu gpu;
    private final Random random;
    private final KvPool pool;
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final List<Job> running = new ArrayList<>();
    private double time;

    /** Requests that arrive during a step are not seen until the next is scheduled. */
    private int leftWaiting;

    /** When the step in progress ends; NaN between steps. */
    private double stepEnd = Double.NaN;

    Engine(double started, double epoch, ToDoubleFunction<Knob> setting, SimulatedGpu gpu, Random random) {
        this.time = started;
        this.setting = setting;
        this.gpu = gpu;
        this.random = random;
        this.pool = new KvPool((int) setting.applyAsDouble(Knob.KV_TOKENS));
        this.metrics = new EngineMetrics(
                epoch + started, pool.capacity(), get(Knob.DRAFT_TOKENS) > 0, gpu.reserve(pool.capacity()));
    }

    /** False when the request could never fit, which a server answers with an error. */
    boolean submit(Job job) {
        return job.promptTokens + job.outputTokens + get(Knob.DRAFT_TOKENS) <= pool.capacity() && waiting.add(job);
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
        Stream.concat(waiting.stream(), running.stream()).forEach(job -> job.finishReason = "error");
    }

    private void beginStep() {
        dropAbandoned();
        int drafts = (int) get(Knob.DRAFT_TOKENS);
        int budget = (int) get(Knob.STEP_TOKENS);
        boolean preempted = false;
        for (int i = 0; i < running.size() && budget > 0; i++) {
            Job job = running.get(i);
            int tokens = job.uncomputed() == 1 && job.generated > 0 ? 1 + drafts : Math.min(budget, job.uncomputed());
            // The newest request gives way, even if that is the one asking.
            while (i < running.size() && !pool.reserve(tokens)) {
                Job victim = running.remove(running.size() - 1);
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
            int tokens = Math.min(budget, job.uncomputed());
            if (!pool.reserve(tokens)) {
                pool.release(job);
                break;
            }
            job.scheduled = tokens;
            job.firstScheduled = Double.isNaN(job.firstScheduled) ? time : job.firstScheduled;
            running.add(waiting.removeFirst());
            budget -= tokens;
        }
        leftWaiting = waiting.size();
        stepEnd = running.isEmpty() ? Double.NaN : time + stepSeconds(drafts);
        if (running.isEmpty()) {
            metrics.gauges(0, waiting.size(), pool.usage());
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
        return gpu.run(tokens, pairs, context, drafts * DRAFT_COST, get(Knob.CLOCK)) + host;
    }

    private void endStep() {
        int stepTokens = 0;
        for (Iterator<Job> jobs = running.iterator(); jobs.hasNext(); ) {
            Job job = jobs.next();
            boolean decoding = job.uncomputed() == 1 && job.generated > 0;
            int drafted = decoding ? Math.max(0, job.scheduled - 1) : 0;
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
                job.finishReason = fails ? "error" : job.capped ? "length" : "stop";
                metrics.finished(job, time);
                pool.release(job);
                jobs.remove();
            }
        }
        metrics.stepped(stepTokens);
        metrics.gauges(running.size(), leftWaiting, pool.usage());
    }

    private void emit(Job job, int tokens, int drafted) {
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
            if (job.abandoned || time - job.arrived > timeout) {
                job.finishReason = "abort";
                metrics.aborted();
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
