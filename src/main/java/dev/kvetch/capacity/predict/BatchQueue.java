package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.capacity.StepCost;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;

/**
 * One run of continuous batching on one rank. Requests are admitted in turn while the batch and the KV cache have room,
 * are prefilled in chunks beside the others' decoding, and the youngest is preempted when the cache is full. The steps
 * between two events are taken as one.
 */
final class BatchQueue {
    /** Of a preempted request's tokens. The rest are still in the prefix cache when it resumes. */
    private static final double RECOMPUTED_SHARE = 0.5;

    /** What a run is made on. The cap and the cache are those of one rank, and may be infinite. */
    record Engine(StepCost cost, RequestMix mix, double cap, double kvTokens, double frontEndSeconds) {}

    private static final class Request {
        final int number;
        final double arrived;
        final int steps;
        int stepsLeft;

        /** Its own tokens in the KV cache, as of its admission or its latest first token. */
        double tokens;

        double toPrefill;
        long decodingFrom;
        double firstToken = Double.NaN;
        double lastToken;

        Request(int number, double arrived, double tokens, int steps) {
            this.number = number;
            this.arrived = arrived;
            this.tokens = tokens;
            this.toPrefill = tokens;
            this.steps = steps;
            this.stepsLeft = steps;
        }
    }

    private final Engine engine;
    private final RequestMix mix;
    private final double cached;
    private final Outcome outcome;
    private final Deque<Request> waiting = new ArrayDeque<>();
    private final Deque<Request> prefilling = new ArrayDeque<>();
    private final PriorityQueue<Request> decoding = new PriorityQueue<>(
            (one, other) -> Long.compare(one.decodingFrom + one.stepsLeft, other.decodingFrom + other.stepsLeft));

    private double now;
    private long step;
    private double held;
    private double measuredFrom = Double.POSITIVE_INFINITY;
    private double measuredTo = Double.POSITIVE_INFINITY;
    private int firstMeasured;

    BatchQueue(Engine engine, Outcome outcome) {
        this.engine = engine;
        this.mix = engine.mix();
        this.cached = mix.cachedTokens();
        this.outcome = outcome;
    }

    /** Serves {@code count} requests of the sequence, from {@code first} on. The first {@code warmUp} are not measured. */
    void serve(Arrivals arrivals, double rate, int first, int warmUp, int count) {
        double perGap = count / rate / arrivals.gaps(first, count);
        firstMeasured = first + warmUp;
        double due = 0;
        for (int next = first; next < first + count || busy(); ) {
            if (!busy()) {
                pass(Math.max(0, due - now), 0);
            }
            for (; next < first + count && due <= now; due += perGap * arrivals.gap(next++)) {
                waiting.add(request(arrivals, next, due));
                measuredFrom = next == firstMeasured ? now : measuredFrom;
                measuredTo = next == first + count - 1 ? now : measuredTo;
            }
            advance(next < first + count ? due : Double.POSITIVE_INFINITY);
        }
    }

    /** Keeps a queue waiting until {@code count} requests have been admitted. The first {@code warmUp} are not measured. */
    void saturate(Arrivals arrivals, int warmUp, int count) {
        firstMeasured = Integer.MAX_VALUE;
        for (int next = 0; next - waiting.size() < count; ) {
            while (waiting.size() < 2 + StepSample.CHUNK_TOKENS / mix.fresh().mean()) {
                waiting.add(request(arrivals, next++, now));
            }
            measuredFrom = next - waiting.size() >= warmUp ? Math.min(now, measuredFrom) : measuredFrom;
            advance(Double.POSITIVE_INFINITY);
        }
    }

    private Request request(Arrivals arrivals, int number, double time) {
        int steps = (int) Math.round((arrivals.output(number) - 1) / mix.tokensPerStep());
        return new Request(number, time, arrivals.fresh(number), steps);
    }

    private boolean busy() {
        return !(waiting.isEmpty() && prefilling.isEmpty() && decoding.isEmpty());
    }

    private void advance(double nextArrival) {
        boolean preempted = false;
        while (decoding.size() > 1 && room(0) < decoding.size() * mix.tokensPerStep()) {
            preemptYoungest();
            preempted = true;
        }
        if (!preempted) {
            admit();
        }
        if (prefilling.isEmpty()) {
            decode(nextArrival);
        } else {
            prefill();
        }
        while (!decoding.isEmpty() && decoding.element().decodingFrom + decoding.element().stepsLeft <= step) {
            Request ended = decoding.remove();
            held -= ended.tokens + ended.stepsLeft * mix.tokensPerStep();
            if (ended.number >= firstMeasured) {
                outcome.e2e.add(now - ended.arrived + engine.frontEndSeconds(), 1);
                outcome.tpot.add((now - ended.firstToken) / Math.max(1, ended.steps) / mix.tokensPerStep(), 1);
            }
        }
    }

    private int running() {
        return decoding.size() + prefilling.size();
    }

    /** The free KV cache, once the prefixes of so many more requests are in it. */
    private double room(int more) {
        return engine.kvTokens() - held - mix.prefixTokens(running() + more);
    }

    private void admit() {
        double tokens = prefilling.isEmpty() ? 0 : prefilling.element().toPrefill;
        while (!waiting.isEmpty()
                && tokens < StepSample.CHUNK_TOKENS
                && (running() == 0 || (running() + 1 <= engine.cap() && waiting.element().tokens <= room(1)))) {
            Request admitted = waiting.remove();
            if (admitted.number >= firstMeasured && Double.isNaN(admitted.firstToken)) {
                outcome.queue.add(now - admitted.arrived, 1);
            }
            held += admitted.tokens;
            tokens += admitted.toPrefill;
            prefilling.add(admitted);
        }
    }

    private void prefill() {
        double budget = StepSample.CHUNK_TOKENS;
        double compute = 0;
        for (Request request : prefilling) {
            double tokens = Math.min(budget, request.toPrefill);
            compute += engine.cost().prefill(tokens, cached + request.tokens - request.toPrefill);
            request.toPrefill -= tokens;
            budget -= tokens;
        }
        double seconds = engine.cost().step(running(), context(0), compute);
        outcome.prefillSeconds += measuring() ? seconds - engine.cost().step(running(), context(0), 0) : 0;
        take(1, seconds);
        while (!prefilling.isEmpty() && prefilling.element().toPrefill <= 0) {
            Request ready = prefilling.remove();
            if (Double.isNaN(ready.firstToken)) {
                ready.firstToken = now;
                outcome.served += measuring() ? 1 : 0;
                outcome.ttft.add(now - ready.arrived + engine.frontEndSeconds(), ready.number >= firstMeasured ? 1 : 0);
            } else if (measuring()) {
                outcome.itl.add(now - ready.lastToken, 1);
            }
            ready.decodingFrom = step;
            decoding.add(ready);
        }
    }

    /** Up to the step in which a request ends, one arrives, or the cache fills. */
    private void decode(double nextArrival) {
        double batch = decoding.size();
        double untilEnd = (double) (decoding.element().decodingFrom + decoding.element().stepsLeft - step);
        double untilArrival = Math.ceil((nextArrival - now) / engine.cost().step(batch, context(0), 0));
        double untilFull = batch > 1 ? Math.floor(room(0) / batch / mix.tokensPerStep()) : untilEnd;
        int steps = (int) Math.max(1, Math.min(untilEnd, Math.min(untilArrival, untilFull)));
        take(steps, engine.cost().step(batch, context(steps / 2.0), 0));
    }

    private double context(double stepsLater) {
        return held + running() * cached + stepsLater * decoding.size() * mix.tokensPerStep();
    }

    private void take(int steps, double secondsEach) {
        if (measuring()) {
            outcome.itl.add(secondsEach, (double) steps * decoding.size());
        }
        pass(steps * secondsEach, running());
        held += (double) steps * decoding.size() * mix.tokensPerStep();
        step += steps;
    }

    private void pass(double seconds, int requests) {
        if (measuring()) {
            outcome.seconds += seconds;
            outcome.requestSeconds += seconds * requests;
            if (!waiting.isEmpty()) {
                boolean capped = requests + 1 > engine.cap();
                outcome.cappedSeconds += capped ? seconds : 0;
                outcome.outOfCacheSeconds += !capped && waiting.element().tokens > room(1) ? seconds : 0;
            }
        }
        // Rounding must not leave the clock short of the arrival that it waited for.
        now = Math.nextUp(now + seconds);
    }

    private boolean measuring() {
        return now >= measuredFrom && now < measuredTo;
    }

    private void preemptYoungest() {
        Request youngest = Collections.max(decoding, Comparator.comparingInt(request -> request.number));
        decoding.remove(youngest);
        int done = (int) (step - youngest.decodingFrom);
        youngest.stepsLeft = Math.max(0, youngest.stepsLeft - done - 1);
        youngest.tokens += done * mix.tokensPerStep();
        youngest.toPrefill = RECOMPUTED_SHARE * youngest.tokens;
        youngest.lastToken = now;
        held -= youngest.tokens;
        waiting.addFirst(youngest);
    }
}
