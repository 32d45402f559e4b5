package dev.kvetch.diagnosis;

import dev.kvetch.model.Distribution;
import dev.kvetch.model.Frame;
import dev.kvetch.model.Kpi;
import dev.kvetch.model.Quantiles;
import dev.kvetch.model.Recorded;
import dev.kvetch.model.Signal;
import dev.kvetch.model.Stat;
import java.util.Map;

/**
 * The figures that diagnosis reasons with, over one span. Each comes from the promptest signal that the engine has,
 * because a histogram that is filled when requests end says nothing about those still running. NaN is "unknown".
 */
record Vitals(Frame frame, Map<Signal, Recorded> recorded) {
    double seconds() {
        return frame.seconds();
    }

    boolean isPrompt(Signal signal) {
        return recorded.containsKey(signal) && recorded.get(signal) != Recorded.FINISH;
    }

    /** Requests that got their first token or, failing that, ended. */
    double requests() {
        return isPrompt(Signal.TTFT) ? frame.distribution(Signal.TTFT).count() : frame.value(Signal.REQUESTS);
    }

    double arrivals() {
        return Math.max(0, frame.has(Signal.ARRIVALS) ? frame.value(Signal.ARRIVALS) : frame.value(Signal.REQUESTS));
    }

    double promptLength() {
        boolean sameMoment = isPrompt(Signal.TTFT)
                && isPrompt(Signal.PROMPT_TOKENS)
                && recorded.get(Signal.PROMPT_TOKENS) != Recorded.ARRIVE
                // An engine that counts them step by step counts a preempted request's all over again.
                && !(recorded.get(Signal.PROMPT_TOKENS) == Recorded.STEP && frame.value(Signal.PREEMPTIONS) > 0);
        double length = sameMoment
                ? share(frame.value(Signal.PROMPT_TOKENS), requests())
                : frame.distribution(Signal.PROMPT_LENGTH).mean();
        return Double.isNaN(length) && recorded.get(Signal.PROMPT_TOKENS) == Recorded.FINISH
                ? share(frame.value(Signal.PROMPT_TOKENS), frame.value(Signal.REQUESTS))
                : length;
    }

    /** Where requests are not counted, this is all that shows a change in their prompts. */
    double promptPerOutput() {
        return share(frame.value(Signal.PROMPT_TOKENS), frame.value(Signal.OUTPUT_TOKENS));
    }

    /** Long answers end last, so their histogram shows them late. The tokens made for each request show them at once. */
    double outputLength() {
        double ended = frame.distribution(Signal.OUTPUT_LENGTH).mean();
        double made = share(
                frame.value(Signal.OUTPUT_TOKENS),
                Math.max(requests(), Math.max(arrivals(), frame.value(Signal.REQUESTS))));
        return Signal.Merge.MAX.of(ended, made);
    }

    double hitRate() {
        return frame.has(Signal.PREFIX_HITS)
                ? Math.min(1, share(frame.value(Signal.PREFIX_HITS), frame.value(Signal.PREFIX_QUERIES)))
                : frame.mean(Signal.PREFIX_HIT_RATE);
    }

    /** Prompt tokens that had to be prefilled. */
    double computedTokens() {
        return frame.value(Signal.PROMPT_TOKENS) * (Double.isNaN(hitRate()) ? 1 : 1 - hitRate());
    }

    /** The tokens that a running request holds, on average. */
    double context() {
        return promptLength() + outputLength() / 2;
    }

    double acceptance() {
        return frame.has(Signal.DRAFT_TOKENS)
                ? share(frame.value(Signal.ACCEPTED_TOKENS), frame.value(Signal.DRAFT_TOKENS))
                : frame.mean(Signal.SPEC_ACCEPTANCE);
    }

    /** The time from one output to the next, which with speculation can hold several tokens. */
    double stepTime() {
        return frame.distribution(recorded.containsKey(Signal.ITL) ? Signal.ITL : Signal.TPOT)
                .mean();
    }

    /** The same without the time that preempted requests spent waiting, which their gaps include. */
    double workingStepTime() {
        double counted = isPrompt(Signal.STEPS) && isPrompt(Signal.ITL)
                ? share(seconds(), frame.value(Signal.STEPS))
                : Double.NaN;
        boolean preempting = frame.value(Signal.PREEMPTIONS) > 0
                || frame.high(Signal.KV_USAGE) >= 0.9
                || (!frame.has(Signal.KV_USAGE) && frame.mean(Signal.WAITING) >= 1 && !Double.isNaN(counted));
        return preempting ? Math.min(stepTime(), counted) : stepTime();
    }

    /** The time that a user waits for each token. */
    double pace() {
        if (recorded.get(Signal.ITL) != Recorded.CHUNK || !isPrompt(Signal.OUTPUT_TOKENS) || !isPrompt(Signal.TTFT)) {
            return stepTime();
        }
        return share(frame.distribution(Signal.ITL).sum(), frame.value(Signal.OUTPUT_TOKENS) - requests());
    }

    /** How many observations {@link #stepTime} rests on. */
    double gaps() {
        return frame.distribution(recorded.containsKey(Signal.ITL) ? Signal.ITL : Signal.TPOT)
                .count();
    }

    /** Requests in a step. The counters see every step, where the gauge sees one a scrape. */
    double batch() {
        double counted = share(
                frame.value(Signal.OUTPUT_TOKENS)
                        - (frame.has(Signal.ACCEPTED_TOKENS) ? frame.value(Signal.ACCEPTED_TOKENS) : 0),
                frame.value(Signal.STEPS));
        boolean trusted = isPrompt(Signal.OUTPUT_TOKENS) || !(frame.mean(Signal.RUNNING) > 3);
        return Math.max(1, trusted && !Double.isNaN(counted) ? counted : frame.mean(Signal.RUNNING));
    }

    double prefillPerStep() {
        return frame.has(Signal.STEPS)
                ? share(computedTokens(), frame.value(Signal.STEPS))
                : computedTokens() * stepTime() / seconds();
    }

    /** An upper bound, since a prefill's time also holds the step that it shares. */
    double prefillTimePerToken() {
        if (frame.has(Signal.PREFILL_SECONDS)) {
            return share(frame.value(Signal.PREFILL_SECONDS), computedTokens());
        }
        double prefill = frame.distribution(
                        recorded.containsKey(Signal.PREFILL_TIME) ? Signal.PREFILL_TIME : Signal.TTFT)
                .mean();
        return prefill / share(computedTokens(), requests());
    }

    /** Steps or tokens, whichever the engine counts as they happen. */
    double progress() {
        return isPrompt(Signal.STEPS)
                ? frame.value(Signal.STEPS)
                : isPrompt(Signal.OUTPUT_TOKENS) ? frame.value(Signal.OUTPUT_TOKENS) : Double.NaN;
    }

    double failures() {
        return Signal.Merge.SUM.of(
                frame.has(Signal.ERRORS) ? frame.value(Signal.ERRORS) : frame.value(Signal.FAILED),
                frame.value(Signal.REJECTIONS));
    }

    double failureShare() {
        return share(failures(), Math.max(failures(), frame.value(Signal.REQUESTS)));
    }

    /** The figure as the gauges show it; NaN for a KPI that no chain holds. */
    double figure(Kpi kpi, Stat stat, Quantiles.Method method) {
        return switch (kpi) {
            case TTFT, ITL, E2E, QUEUE_TIME, PREFILL_TIME ->
                latency(frame.distribution(Signal.valueOf(kpi.name())), stat, method);
            case TPOT -> stat == Stat.MEAN ? pace() : latency(frame.distribution(Signal.TPOT), stat, method);
            case ARRIVAL_RATE -> share(arrivals(), seconds());
            case PROMPT_LENGTH -> promptLength();
            case OUTPUT_LENGTH -> outputLength();
            case PREFIX_HIT_RATE -> hitRate();
            case SPEC_ACCEPTANCE -> acceptance();
            case ERRORS -> share(failures(), seconds());
            case PROMPT_TOKENS, OUTPUT_TOKENS, PREEMPTIONS, STEPS -> frame.rate(Signal.valueOf(kpi.name()));
            case RUNNING, WAITING, KV_USAGE, GPU_UTIL, GPU_BANDWIDTH, GPU_CLOCK ->
                frame.mean(Signal.valueOf(kpi.name()));
            default -> Double.NaN;
        };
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
