package dev.kvetch.capacity.predict;

import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Recorded;
import dev.kvetch.model.metric.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Turns one replica's frames into samples of its steps. */
final class WorkSampler {
    /** Three scrapes a second apart. In a shorter span, a prefill and the gaps that it delays often fall on either side of its end. */
    private static final double SPAN_SECONDS = 2.5;

    /** Where an engine counts tokens only as requests end, a shorter span would set one request's work against another's time. */
    private static final double LATE_SPAN_SECONDS = 15;

    /** Fewer gaps than this are a request's first or last. */
    private static final double LEAST_GAPS = 8;

    /** The look-ups are counted at admission and the prompt tokens later, so in a short span they can differ. */
    private static final double SAME_PROMPTS_SHARE = 0.02;

    private final List<Frame> pending = new ArrayList<>();
    private double pendingSeconds;
    private double promptsRunning = Double.NaN;

    /** @param representative false while the replica has a fault of its own */
    Optional<WorkSample> add(WindowStats latest, boolean representative) {
        Frame frame = latest.frame();
        // The gaps of a preempted request include its wait.
        if (!representative
                || frame.restarted()
                || frame.value(Signal.PREEMPTIONS) > 0
                || (frame.high(Signal.KV_USAGE) > WorkTotals.FULL_KV_SHARE && frame.high(Signal.WAITING) > 0)) {
            pending.clear();
            pendingSeconds = 0;
            return Optional.empty();
        }
        pending.add(frame);
        pendingSeconds += frame.seconds();
        boolean timely =
                latest.isTimely(Signal.ITL) && latest.isTimely(Signal.TTFT) && latest.isTimely(Signal.PROMPT_TOKENS);
        if (pendingSeconds < (timely ? SPAN_SECONDS : LATE_SPAN_SECONDS)) {
            return Optional.empty();
        }
        WindowStats span = new WindowStats(Frame.over(pending), latest.recorded());
        pending.clear();
        pendingSeconds = 0;
        return sample(span);
    }

    private Optional<WorkSample> sample(WindowStats span) {
        Frame frame = span.frame();
        // By Little's law, the gaps of all requests add up to the mean number that decode.
        double decoding = span.recorded().get(Signal.ITL) == Recorded.CHUNK
                ? frame.distribution(Signal.ITL).sum() / frame.seconds()
                : frame.mean(Signal.RUNNING);
        double batch = frame.has(Signal.STEPS) ? span.batch() : Math.max(1, decoding);
        double requests = span.requests();
        double length = span.promptLength();
        if (requests > 0 && length > 0) {
            promptsRunning = Double.isNaN(promptsRunning)
                    ? length
                    : (batch * promptsRunning + requests * length) / (batch + requests);
        }
        double promptTokens =
                Double.isNaN(requests) ? frame.value(Signal.PROMPT_TOKENS) : Signal.Merge.MAX.of(0, requests * length);
        if (!(span.gaps() >= LEAST_GAPS && span.stepTime() > 0 && batch > 0 && decoding > 0 && promptTokens >= 0)) {
            return Optional.empty();
        }
        // A request that begins in the span runs for half of it, or for its whole life if that is shorter.
        double own = Signal.Merge.MIN.of(0.5, frame.distribution(Signal.E2E).mean() / frame.seconds());
        // One that is being prefilled is held up too, once it decodes. TTFT beyond one such request is a wait in the
        // queue.
        double prefilling = Math.min(1, frame.distribution(Signal.TTFT).sum() / frame.seconds());
        boolean samePrompts =
                Math.abs(frame.value(Signal.PREFIX_QUERIES) - promptTokens) <= SAME_PROMPTS_SHARE * promptTokens;
        double hitRate = samePrompts ? span.hitRate() : Double.NaN;
        return Optional.of(new WorkSample(
                frame.time(),
                frame.seconds(),
                span.stepTime(),
                batch,
                promptsRunning,
                Math.max(0, (decoding + prefilling - own) / decoding),
                requests,
                promptTokens,
                hitRate,
                span.isTimely(Signal.STEPS) && span.isTimely(Signal.ITL) ? decoding / batch : 1));
    }
}
