package dev.kvetch.capacity.predict;

import dev.kvetch.model.kpi.WindowStats;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.List;

/**
 * What a pool's replicas have done, added up. The figures that a queue or a full KV cache would distort come from calm
 * frames only.
 */
final class WorkTotals {
    /** Past this share of the KV cache, vLLM looks a blocked request up at every step, and its hit rate means nothing. */
    static final double FULL_KV_SHARE = 0.85;

    /** Of the running requests. So few wait merely for the step under way. */
    private static final double CALM_WAITING_SHARE = 0.02;

    Distribution prompts = Distribution.EMPTY;
    Distribution outputs = Distribution.EMPTY;
    final Ratio promptLength = new Ratio();
    final Ratio outputLength = new Ratio();
    final Ratio hitRate = new Ratio();
    final Ratio tokensPerStep = new Ratio();
    final Ratio kvTokensInUse = new Ratio();
    final Ratio running = new Ratio();
    final Ratio calmRate = new Ratio();
    final Ratio calmTtft = new Ratio();
    final Ratio calmPrefill = new Ratio();
    final Ratio prefillPerToken = new Ratio();
    double requests;
    double seconds;

    /** A weighted mean, which passes over what is unknown. It is NaN while it has nothing. */
    static final class Ratio {
        private double sum;
        private double weight;

        void add(double value, double by) {
            if (Double.isFinite(value) && by > 0) {
                sum += value * by;
                weight += by;
            }
        }

        void add(Distribution observed) {
            add(observed.mean(), observed.count());
        }

        double get() {
            return sum / weight;
        }
    }

    /** @param representative false while the replica has a fault of its own, which makes its times no guide */
    void add(WindowStats span, boolean representative) {
        Frame frame = span.frame();
        double count = span.requests();
        seconds += frame.seconds();
        requests += count > 0 ? count : 0;
        prompts = prompts.plus(frame.distribution(Signal.PROMPT_LENGTH));
        outputs = outputs.plus(frame.distribution(Signal.OUTPUT_LENGTH));
        promptLength.add(span.promptLength(), count);
        outputLength.add(
                frame.value(Signal.OUTPUT_TOKENS) / frame.value(Signal.REQUESTS), frame.value(Signal.REQUESTS));
        if (frame.has(Signal.DRAFT_TOKENS)) {
            tokensPerStep.add(span.stepTime() / span.pace(), span.gaps());
        }
        if (frame.high(Signal.KV_USAGE) > FULL_KV_SHARE && frame.high(Signal.WAITING) > 0) {
            return;
        }
        hitRate.add(
                span.hitRate(),
                frame.value(frame.has(Signal.PREFIX_HITS) ? Signal.PREFIX_QUERIES : Signal.PROMPT_TOKENS));
        if (!representative) {
            return;
        }
        double used = frame.mean(Signal.KV_USAGE) * frame.value(Signal.KV_CAPACITY);
        kvTokensInUse.add(used / frame.mean(Signal.RUNNING), frame.mean(Signal.RUNNING) * frame.seconds());
        running.add(frame.mean(Signal.RUNNING), frame.mean(Signal.RUNNING) * frame.seconds());
        prefillPerToken.add(frame.value(Signal.PREFILL_SECONDS) / span.computedTokens(), span.computedTokens());
        if (!(frame.mean(Signal.WAITING) > CALM_WAITING_SHARE * frame.mean(Signal.RUNNING))) {
            calmRate.add(count / frame.seconds(), frame.seconds());
            calmTtft.add(frame.distribution(Signal.TTFT));
            calmPrefill.add(frame.distribution(Signal.PREFILL_TIME));
        }
    }

    void add(WorkTotals other) {
        seconds += other.seconds;
        requests += other.requests;
        prompts = prompts.plus(other.prompts);
        outputs = outputs.plus(other.outputs);
        List<Ratio> theirs = other.ratios();
        for (int i = 0; i < theirs.size(); i++) {
            ratios().get(i).add(theirs.get(i).get(), theirs.get(i).weight);
        }
    }

    private List<Ratio> ratios() {
        return List.of(
                promptLength,
                outputLength,
                hitRate,
                tokensPerStep,
                kvTokensInUse,
                running,
                calmRate,
                calmTtft,
                calmPrefill,
                prefillPerToken);
    }
}
