package dev.kvetch.model.kpi;

import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Quantiles;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Stat;
import java.util.Map;

/**
 * The figures that diagnosis reasons with, over one span. Each comes from the timeliest signal that the engine has,
 * because a histogram that is filled when requests end says nothing about those still running. NaN is "unknown".
 */
public record WindowStats(Frame frame, Map<Signal, Recorded> recorded) {
    /** The gauge is coarse for a batch this small, so even tokens that are counted late do better. */
    private static final int SMALL_BATCH = 3;

    public double seconds() {
        return frame.seconds();
    }

    /** Whether the engine records the signal before its request ends. */
    public boolean isTimely(Signal signal) {
        return recorded.containsKey(signal) && recorded.get(signal) != Recorded.FINISH;
    }

    /** Requests that got their first token or, failing that, ended. */
    public double requests() {
        return isTimely(Signal.TTFT) ? frame.distribution(Signal.TTFT).count() : frame.value(Signal.REQUESTS);
    }

    public double arrivals() {
        return Math.max(0, frame.has(Signal.ARRIVALS) ? frame.value(Signal.ARRIVALS) : frame.value(Signal.REQUESTS));
    }

    public double promptLength() {
        boolean sameMoment = isTimely(Signal.TTFT)
                && isTimely(Signal.PROMPT_TOKENS)
                && recorded.get(Signal.PROMPT_TOKENS) != Recorded.ARRIVE
                // An engine that counts them step by step counts a preempted request's all over again.
                && !(recorded.get(Signal.PROMPT_TOKENS) == Recorded.STEP && frame.value(Signal.PREEMPTIONS) > 0);
        // A decode node counts no prompt token as it steps.
        double length = sameMoment && frame.value(Signal.PROMPT_TOKENS) > 0
                ? share(frame.value(Signal.PROMPT_TOKENS), requests())
                : frame.distribution(Signal.PROMPT_LENGTH).mean();
        return Double.isNaN(length) && recorded.get(Signal.PROMPT_TOKENS) == Recorded.FINISH
                ? share(frame.value(Signal.PROMPT_TOKENS), frame.value(Signal.REQUESTS))
                : length;
    }

    /** Where requests are not counted, this is all that shows a change in their prompts. */
    public double promptPerOutput() {
        return share(frame.value(Signal.PROMPT_TOKENS), frame.value(Signal.OUTPUT_TOKENS));
    }

    /** Long answers end last, so their histogram shows them late. The tokens made for each request that ran give a floor at once. */
    public double outputLength() {
        double ended = frame.distribution(Signal.OUTPUT_LENGTH).mean();
        double ran = Signal.Merge.SUM.of(frame.value(Signal.REQUESTS) + dropped(), frame.value(Signal.RUNNING));
        double made = frame.has(Signal.REQUESTS)
                ? share(frame.value(Signal.OUTPUT_TOKENS), Math.max(requests(), ran))
                : Double.NaN;
        return Signal.Merge.MAX.of(ended, made);
    }

    /** Streams that ended with no finished request, as when their clients disconnect. It is 0 where that cannot be seen. */
    public double dropped() {
        double unfinished = frame.value(Signal.RESPONSES) - frame.value(Signal.REQUESTS);
        return recorded.get(Signal.RESPONSES) == Recorded.FINISH && unfinished > 0 ? unfinished : 0;
    }

    /** The requests that wait for a place in the batch or the KV cache, on average. */
    public double queued() {
        return frame.mean(Signal.WAITING) - (frame.has(Signal.DEFERRED) ? frame.mean(Signal.DEFERRED) : 0);
    }

    public double hitRate() {
        return frame.has(Signal.PREFIX_HITS)
                ? Math.min(1, share(frame.value(Signal.PREFIX_HITS), frame.value(Signal.PREFIX_QUERIES)))
                : frame.mean(Signal.PREFIX_HIT_RATE);
    }

    /** Prompt tokens that had to be prefilled. */
    public double computedTokens() {
        return frame.value(Signal.PROMPT_TOKENS) * (Double.isNaN(hitRate()) ? 1 : 1 - hitRate());
    }

    /** The tokens that a running request holds, on average. */
    public double context() {
        return promptLength() + outputLength() / 2;
    }

    public double acceptance() {
        return frame.has(Signal.DRAFT_TOKENS)
                ? share(frame.value(Signal.ACCEPTED_TOKENS), frame.value(Signal.DRAFT_TOKENS))
                : frame.mean(Signal.SPEC_ACCEPTANCE);
    }

    /** The time from one output to the next, which with speculation can hold several tokens. */
    public double stepTime() {
        return frame.distribution(recorded.containsKey(Signal.ITL) ? Signal.ITL : Signal.TPOT)
                .mean();
    }

    /** The time that a user waits for each token. */
    public double pace() {
        if (recorded.get(Signal.ITL) != Recorded.CHUNK || !isTimely(Signal.OUTPUT_TOKENS) || !isTimely(Signal.TTFT)) {
            return stepTime();
        }
        return share(frame.distribution(Signal.ITL).sum(), frame.value(Signal.OUTPUT_TOKENS) - requests());
    }

    /** How many observations {@link #stepTime} rests on. */
    public double gaps() {
        return frame.distribution(recorded.containsKey(Signal.ITL) ? Signal.ITL : Signal.TPOT)
                .count();
    }

    /** Requests in a step. The counters see every step, where the gauge sees one a scrape. */
    public double batch() {
        double accepted = frame.has(Signal.ACCEPTED_TOKENS) ? frame.value(Signal.ACCEPTED_TOKENS) : 0;
        double counted = share(frame.value(Signal.OUTPUT_TOKENS) - accepted, frame.value(Signal.STEPS));
        boolean trusted = isTimely(Signal.OUTPUT_TOKENS) || !(frame.mean(Signal.RUNNING) > SMALL_BATCH);
        return Math.max(1, trusted && !Double.isNaN(counted) ? counted : frame.mean(Signal.RUNNING));
    }

    public double prefillPerStep() {
        return frame.has(Signal.STEPS)
                ? share(computedTokens(), frame.value(Signal.STEPS))
                : computedTokens() * stepTime() / seconds();
    }

    /** An upper bound, since a prefill's time also holds the step that it shares. */
    public double prefillTimePerToken() {
        if (frame.has(Signal.PREFILL_SECONDS)) {
            return share(frame.value(Signal.PREFILL_SECONDS), computedTokens());
        }
        double prefill = frame.distribution(
                        recorded.containsKey(Signal.PREFILL_TIME) ? Signal.PREFILL_TIME : Signal.TTFT)
                .mean();
        return prefill / share(computedTokens(), requests());
    }

    /** Steps or tokens, whichever the engine counts as they happen. */
    public double progress() {
        if (isTimely(Signal.STEPS)) {
            return frame.value(Signal.STEPS);
        }
        return isTimely(Signal.OUTPUT_TOKENS) ? frame.value(Signal.OUTPUT_TOKENS) : Double.NaN;
    }

    public double failures() {
        double counted = Signal.Merge.SUM.of(
                frame.has(Signal.ERRORS) ? frame.value(Signal.ERRORS) : frame.value(Signal.FAILED),
                frame.value(Signal.REJECTIONS));
        return counted + refusedInStreams();
    }

    /** A full queue can refuse a stream after its status 200 has gone out. Then responses outnumber the requests taken in. */
    public double refusedInStreams() {
        if (!isTimely(Signal.RESPONSES) || !(frame.high(Signal.WAITING) > 0)) {
            return 0;
        }
        double unserved = frame.value(Signal.RESPONSES) - Math.max(arrivals(), requests());
        // Responses and requests are counted at different moments, so they can differ by those in flight.
        double inFlight = frame.high(Signal.RUNNING) - frame.low(Signal.RUNNING) + frame.high(Signal.WAITING);
        return unserved > inFlight ? unserved : 0;
    }

    public double failureShare() {
        return share(failures(), Math.max(failures(), ended()));
    }

    /** The requests that were answered, well or not. */
    public double ended() {
        // Where successes are counted by their HTTP status, a request that got an error status is in no other count.
        double failedInStreams = refusedInStreams() + (frame.has(Signal.FAILED) ? frame.value(Signal.FAILED) : 0);
        return frame.has(Signal.RESPONSES)
                ? Signal.Merge.MAX.of(frame.value(Signal.RESPONSES), frame.value(Signal.REQUESTS))
                        + failures()
                        - failedInStreams
                : frame.value(Signal.REQUESTS);
    }

    public double arrivalRate() {
        return share(arrivals(), seconds());
    }

    public double failureRate() {
        return share(failures(), seconds());
    }

    /** A KPI by the quick estimate that its definition names, or else by its own signal. NaN when it has neither. */
    public double figure(Kpi kpi, Stat stat, Quantiles.Method method) {
        if (stat == Stat.MEAN && kpi.quickMean().isPresent()) {
            return kpi.quickMean().get().applyAsDouble(this);
        }
        return kpi.signal()
                .map(signal -> switch (signal.kind()) {
                    case DISTRIBUTION -> latency(frame.distribution(signal), stat, method);
                    case COUNTER -> frame.rate(signal);
                    case GAUGE -> frame.mean(signal);
                })
                .orElse(Double.NaN);
    }

    private static double latency(Distribution observed, Stat stat, Quantiles.Method method) {
        if (stat == Stat.MEAN || observed.bucketed().count() == 0) {
            return stat == Stat.MEAN ? observed.mean() : Double.NaN;
        }
        return new Quantiles(observed, method).at(stat.quantile()).value();
    }

    private static double share(double part, double whole) {
        return whole > 0 ? part / whole : Double.NaN;
    }
}
