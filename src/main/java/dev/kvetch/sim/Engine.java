package dev.kvetch.sim;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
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

    /**
     * What it last told its gauges, its balancer and any router.
     *
     * @param deferred those of the waiting that a larger batch would not help
     */
    record Report(int running, int waiting, int deferred, double kvUsage) {
        static final Report IDLE = new Report(0, 0, 0, 0);
    }

    final EngineMetrics metrics;
    private final ToDoubleFunction<Knob> setting;
    private final SimulatedGpu gpu;
    private final Random random;
    private final double started;
    private final KvLink link = new KvLink();
    private final List<KvLease> leases = new ArrayList<>();
    private final List<Job> fetching = new ArrayList<>();
    private final KvPool pool = new KvPool();
    private final Deque<EngineState.Step> steps = new ArrayDeque<>();
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final List<Job> running = new ArrayList<>();
    private double time;
    private Report report = Report.IDLE;
    private boolean cachesPrefixes;
    private long evicted;
    private int preemptions;

    /** Requests that arrive during a step are not seen until the next is scheduled. */
    private int leftWaiting;

    private int leftDeferred;

    /** When the step in progress ends; NaN between steps. */
    private double stepEnd = Double.NaN;

    Engine(double started, EngineMetrics metrics, ToDoubleFunction<Knob> setting, SimulatedGpu gpu, Random random) {
        this.time = started;
        this.metrics = metrics;
        this.setting = setting;
        this.gpu = gpu;
        this.random = random;
        this.started = started;
        sizePool();
    }

    /** False when the request could never fit, which a server answers with an error. */
    boolean submit(Job job) {
        return fits(job) && waiting.add(job);
    }

    boolean fits(Job job) {
        return job.promptTokens + job.outputTokens + get(Knob.DRAFT_TOKENS) <= pool.capacity();
    }

    Stream<Job> jobs() {
        return Stream.concat(waiting.stream(), running.stream());
    }

    Report report() {
        return report;
    }

    /** The process is gone, so the blocks that it kept can no longer be fetched. */
    void dropLeases() {
        leases.forEach(lease -> lease.expires = Math.min(lease.expires, time));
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
            // With nothing to run, it sleeps until a transfer ends.
            if (Double.isNaN(stepEnd) && nextTransferEnd() > time && nextTransferEnd() <= until) {
                time = nextTransferEnd();
                continue;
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

    private void sizePool() {
        double bytes = get(Knob.KV_TOKENS) > 0
                ? get(Knob.KV_TOKENS) * gpu.hardware.model().kvBytesPerToken(16)
                : gpu.hardware.poolBytes(get(Knob.MEMORY_SHARE));
        int tokens = Math.max(16, (int) (bytes / kvBytesPerToken()));
        boolean caches = get(Knob.PREFIX_CACHING) > 0;
        if (tokens != pool.capacity() || caches != cachesPrefixes) {
            cachesPrefixes = caches;
            pool.resize(tokens);
            metrics.pool(tokens, bytes, gpu.reserve(bytes), caches);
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
        endTransfers();
        endLeases();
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
        if (!preempted) {
            admit(budget);
        }
        leftWaiting = waiting.size();
        leftDeferred = fetching.isEmpty() && get(Knob.ADAPTER_SLOTS) == 0
                ? 0
                : (int) waiting.stream().filter(job -> job.deferred).count();
        stepEnd = running.isEmpty() ? Double.NaN : time + stepSeconds(drafts);
        if (running.isEmpty()) {
            writeGauges();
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

    /** Moves waiting requests into the batch, in order, until one finds no room. */
    private void admit(int stepBudget) {
        int budget = stepBudget;
        int slots = (int) get(Knob.ADAPTER_SLOTS);
        BitSet loaded = slots > 0 ? adapters(running) : new BitSet();
        for (Iterator<Job> queue = waiting.iterator();
                budget > 0 && queue.hasNext() && running.size() < get(Knob.MAX_BATCH); ) {
            Job job = queue.next();
            boolean needsSlot = slots > 0 && job.adapter != Job.NO_ADAPTER && !loaded.get(job.adapter);
            job.deferred = job.transfer != null || (needsSlot && loaded.cardinality() >= slots);
            if (job.deferred) {
                continue;
            }
            if (job.computed == 0 && cachesPrefixes) {
                metrics.lookedUp(job.promptTokens + job.generated, pool.attach(job));
            }
            KvLease lease = job.lease;
            // The last token of a fetched prompt is computed here, to give the first of the answer.
            int tokens = lease == null ? chunk(job, budget) : job.uncomputed() - 1;
            if (!pool.reserve(tokens)) {
                pool.release(job);
                job.fetched = 0;
                break;
            }
            if (lease != null) {
                beginTransfer(job, lease, tokens);
                continue;
            }
            job.scheduled = tokens;
            if (Double.isNaN(job.firstScheduled)) {
                job.firstScheduled = time;
                job.cached = job.shared;
                metrics.admitted(job);
            }
            if (needsSlot) {
                loaded.set(job.adapter);
            }
            queue.remove();
            running.add(job);
            budget -= tokens;
        }
    }

    /** The request holds its blocks from here on, and still counts as waiting. */
    private void beginTransfer(Job job, KvLease lease, int tokens) {
        job.lease = null;
        job.transfer = link.fetch(lease, tokens * kvBytesPerToken(), time, get(Knob.KV_LINK) * GpuModel.GIB);
        job.computed += tokens;
        job.fetched = tokens;
        job.deferred = true;
        fetching.add(job);
    }

    private double nextTransferEnd() {
        double next = Double.POSITIVE_INFINITY;
        for (Job job : fetching) {
            next = Math.min(next, requireNonNull(job.transfer).end());
        }
        return next;
    }

    private void endTransfers() {
        fetching.removeIf(job -> {
            KvLink.Transfer transfer = requireNonNull(job.transfer);
            if (transfer.end() > time) {
                return false;
            }
            job.transfer = null;
            metrics.transferred(transfer);
            if (transfer.failed()) {
                waiting.remove(job);
                pool.release(job);
                job.end(Job.ERROR, time);
            }
            return true;
        });
    }

    private void endLeases() {
        leases.removeIf(lease -> {
            if (Math.min(lease.fetched, lease.expires) > time) {
                return false;
            }
            if (lease.fetched > time) {
                metrics.leaseExpired();
            }
            pool.release(lease.holder);
            return true;
        });
    }

    private void writeGauges() {
        if (get(Knob.ADAPTER_SLOTS) > 0) {
            metrics.adapters((int) get(Knob.ADAPTER_SLOTS), adapters(running), adapters(waiting), time - started);
        }
        report = new Report(running.size(), leftWaiting, leftDeferred, pool.usage());
        metrics.gauges(report);
    }

    /** It runs over the whole queue at each step. */
    private static BitSet adapters(Collection<Job> jobs) {
        BitSet adapters = new BitSet();
        for (Job job : jobs) {
            if (job.adapter != Job.NO_ADAPTER) {
                adapters.set(job.adapter);
            }
        }
        return adapters;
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
            if (cachesPrefixes) {
                pool.publish(job);
            }
            if (job.uncomputed() > 0) {
                continue;
            }
            stepTokens += 1 + accepted + (job.generated == 0 ? job.promptTokens : 0);
            boolean fails = job.generated == 0 && random.nextDouble() < get(Knob.ERROR_SHARE);
            emit(job, 1 + accepted, drafted);
            if (fails || job.generated >= job.outputTokens) {
                String ordinaryEnd = job.capped ? "length" : "stop";
                finish(job, fails ? Job.ERROR : ordinaryEnd);
                jobs.remove();
            }
        }
        metrics.stepped(steps.getLast().prefilled(), stepTokens);
        writeGauges();
    }

    private void finish(Job job, String reason) {
        if (job.handsOver && !reason.equals(Job.ERROR)) {
            KvLease lease = new KvLease(job, time);
            job.lease = lease;
            leases.add(lease);
        } else if (get(Knob.KV_LEAK) > 0 && random.nextDouble() < get(Knob.KV_LEAK)) {
            pool.leak(job);
        } else {
            pool.release(job);
        }
        job.end(reason, time);
        metrics.finished(job, time);
    }

    private void emit(Job job, int tokens, int drafted) {
        job.client.token(job, time);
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
            if (job.abandoned || time - job.sent > timeout || !fits(job)) {
                job.end(Job.ABORT, time);
                metrics.aborted();
                fetching.remove(job);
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
