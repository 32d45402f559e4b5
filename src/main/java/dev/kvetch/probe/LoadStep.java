package dev.kvetch.probe;

import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.RequestFailure;
import dev.kvetch.model.result.SweepRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Holds one level of load on a server: a warm-up, a measured span, and on until that span's requests have ended. */
public final class LoadStep {
    /** Each takes a thread. An arrival beyond them is not sent, and counts as failed. */
    public static final int MOST_IN_FLIGHT = 2048;

    private static final RequestFailure NOT_SENT =
            new RequestFailure(RequestFailure.Kind.NOT_SENT, "not sent: too many requests were in flight");
    private static final int FAILURES_TO_ABORT = 10;
    /** A request is prepared this long before it is due. */
    private static final double LEAD_SECONDS = 0.02;

    /** One such pause of this process delays every request in flight. */
    private static final double STALL_SECONDS = 0.25;

    private final Prober prober;
    private final Supplier<PlannedRequest> requests;
    private final double warmUp;
    private final double end;
    private final Queue<Sample> samples = new ConcurrentLinkedQueue<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger awaited = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger successes = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool(ConcurrentRequests::daemon);
    private final long origin = System.nanoTime();
    private final long originMillis = System.currentTimeMillis();

    /**
     * @param shared the share of its prompt that is meant to hit the prefix cache
     * @param onAnswer is given the text of its answer, if it succeeds
     */
    public record PlannedRequest(
            ProbeSpec spec, Payload payload, SweepRequest.Asked asked, double shared, Consumer<String> onAnswer) {

        /** An empty answer counts as a failure, or it would pass for a fast one. */
        public Optional<RequestFailure> failure(ProbeResult result) {
            if (result.ok() && result.chunks().isEmpty()) {
                return Optional.of(RequestFailure.of("the answer had no output"));
            }
            String which = asked.source().isEmpty() ? "a request" : asked.source();
            return result.error()
                    .map(failure -> failure.kind() == RequestFailure.Kind.INVALID_REQUEST
                            ? new RequestFailure(
                                    failure.kind(), which + " is rejected as invalid: " + failure.message())
                            : failure);
        }
    }

    /**
     * One request, without its text. Times are seconds from the start of the step.
     *
     * @param due when it should have been sent; its latencies count from then
     * @param chunks when each output arrived
     */
    @SuppressWarnings("ArrayRecordComponent") // A step holds millions of these times.
    public record Sample(
            SweepRequest.Asked asked,
            double shared,
            double due,
            double[] chunks,
            double end,
            int tokens,
            int promptTokens,
            int cachedTokens,
            boolean buffered,
            String finishReason,
            Optional<RequestFailure> error) {
        public DoubleStream of(Measure measure) {
            return switch (measure) {
                case TTFT -> Arrays.stream(chunks).limit(1).map(first -> first - due);
                case TPOT ->
                    chunks.length < 2 || tokens < 2
                            ? DoubleStream.empty()
                            : DoubleStream.of((chunks[chunks.length - 1] - chunks[0]) / (tokens - 1));
                case ITL -> IntStream.range(1, chunks.length).mapToDouble(i -> chunks[i] - chunks[i - 1]);
                case E2E -> DoubleStream.of(end - due);
            };
        }

        /** The share of its output that arrived in this span. */
        public double shareWithin(double from, double to) {
            if (chunks.length == 0) {
                return end >= from && end < to ? 1 : 0;
            }
            return (double) Arrays.stream(chunks)
                            .filter(at -> at >= from && at < to)
                            .count()
                    / chunks.length;
        }

        /** Whether it was ended by the step, and not by the server. */
        public boolean cutShort() {
            return failedAs(RequestFailure.Kind.STOPPED);
        }

        public boolean failedAs(RequestFailure.Kind kind) {
            return error.filter(failure -> failure.kind() == kind).isPresent();
        }
    }

    /**
     * @param from when the measured span began, in seconds from {@code origin}; it may be empty after an abort
     * @param clientDelay the p95 of how late this process woke from a short sleep, or its longest stall
     * @param aborted whether it ended early because most requests failed
     */
    public record Result(
            long origin, double from, double to, List<Sample> samples, double clientDelay, boolean aborted) {}

    /** The step begins now, and takes the prober over: closing that stops it. */
    public LoadStep(Prober prober, Supplier<PlannedRequest> requests, Duration warmUp, Duration length) {
        this.prober = prober;
        this.requests = requests;
        this.warmUp = warmUp.toMillis() / 1000.0;
        this.end = this.warmUp + length.toMillis() / 1000.0;
    }

    /**
     * Keeps so many requests in flight.
     *
     * @param onProgress is given the share done, several times a second
     */
    public Result hold(int users, DoubleConsumer onProgress) throws InterruptedException {
        // Users who start together would stay in step, and prefill in waves.
        IntStream.range(0, users).forEach(user -> threads.execute(() -> loop(0.6 * warmUp * user / users)));
        return await(onProgress);
    }

    /** Sends a request at each of these times, which ascend without end, whether or not earlier ones have ended. */
    public Result offer(PrimitiveIterator.OfDouble times, DoubleConsumer onProgress) throws InterruptedException {
        threads.execute(() -> arrive(times));
        return await(onProgress);
    }

    private Result await(DoubleConsumer onProgress) throws InterruptedException {
        DoubleStream.Builder wakeUpDelays = DoubleStream.builder();
        try {
            for (int round = 0; !prober.stopped() && !failing() && (now() < end || awaited.get() > 0); round++) {
                double before = now();
                Thread.sleep(10);
                if (now() >= warmUp) {
                    wakeUpDelays.add(now() - before - 0.01);
                }
                if (round % 20 == 0) {
                    onProgress.accept(Math.min(1, now() / end));
                }
            }
        } finally {
            prober.close();
            threads.shutdown();
        }
        Exact lateness = Exact.of(wakeUpDelays.build());
        double stopped = Math.min(end, now());
        threads.awaitTermination(10, TimeUnit.SECONDS);
        double from = failing() && stopped < warmUp + 1 ? 0 : warmUp;
        return new Result(
                originMillis,
                from,
                stopped,
                List.copyOf(samples),
                lateness.max() > STALL_SECONDS ? lateness.max() : lateness.at(0.95),
                failing());
    }

    private boolean failing() {
        return failures.get() >= FAILURES_TO_ABORT && failures.get() > successes.get();
    }

    private void loop(double start) {
        Pause.until(nanos(start), prober::stopped);
        while (!prober.stopped()) {
            PlannedRequest order = requests.get();
            double due = now();
            boolean measured = admit(due);
            // Without a rest, a server that refuses at once would be asked thousands of times a second.
            Pause.seconds(fire(order, due, measured) ? 0 : 0.25, prober::stopped);
        }
    }

    private void arrive(PrimitiveIterator.OfDouble times) {
        while (true) {
            double due = times.nextDouble();
            Pause.until(nanos(due - LEAD_SECONDS), prober::stopped);
            if (prober.stopped()) {
                return;
            }
            PlannedRequest order = requests.get();
            if (inFlight.get() >= MOST_IN_FLIGHT) {
                keep(new Sample(order.asked(), 0, due, new double[0], due, 0, 0, 0, false, "", Optional.of(NOT_SENT)));
                continue;
            }
            boolean measured = admit(due);
            try {
                threads.execute(() -> fire(order, due, measured));
            } catch (RejectedExecutionException ended) {
                return;
            }
        }
    }

    private boolean admit(double due) {
        inFlight.incrementAndGet();
        boolean measured = due < end;
        awaited.addAndGet(measured ? 1 : 0);
        return measured;
    }

    private boolean fire(PlannedRequest order, double due, boolean measured) {
        try {
            ProbeResult result = prober.fire(order.spec(), order.payload(), OptionalLong.of(nanos(due)));
            keep(new Sample(
                    order.asked(),
                    order.shared(),
                    due,
                    result.chunks().stream()
                            .mapToDouble(chunk -> due + chunk.at())
                            .toArray(),
                    due + result.e2e(),
                    result.tokens(),
                    result.promptTokens().orElse(0),
                    result.cachedTokens(),
                    result.buffered(),
                    result.finishReason().orElse(""),
                    order.failure(result)));
            if (order.failure(result).isEmpty()) {
                order.onAnswer().accept(result.answer());
            }
            return result.ok();
        } finally {
            inFlight.decrementAndGet();
            awaited.addAndGet(measured ? -1 : 0);
        }
    }

    private void keep(Sample sample) {
        samples.add(sample);
        if (!sample.cutShort()) {
            (sample.error().isEmpty() ? successes : failures).incrementAndGet();
        }
    }

    private double now() {
        return (System.nanoTime() - origin) / 1e9;
    }

    private long nanos(double seconds) {
        return origin + (long) (seconds * 1e9);
    }
}
