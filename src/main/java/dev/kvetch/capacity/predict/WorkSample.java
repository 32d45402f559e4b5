package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.RequestMix;

/**
 * What one replica did in a short span. It becomes a {@link StepSample} once the pool's whole mix is known.
 *
 * @param promptsRunning the mean prompt length of the requests that ran
 * @param others the requests that a new one held up, over those that decoded on average
 * @param requests the prompts that were prefilled; NaN where the engine does not count them
 * @param hitRate NaN where the look-ups in the span were for other prompts than these
 * @param sideBySide how many batches ran side by side, on average
 */
record WorkSample(
        long time,
        double seconds,
        double stepSeconds,
        double batch,
        double promptsRunning,
        double others,
        double requests,
        double promptTokens,
        double hitRate,
        double sideBySide) {
    /** Stands in for the lengths of an engine that counts tokens and no requests. */
    static final double USUAL_PROMPT_TOKENS = 512;

    /** @param mix with usual lengths in place of any that are unknown */
    StepSample in(RequestMix mix, int ranks) {
        double prompts = Double.isNaN(requests) ? promptTokens / mix.promptTokens() : requests;
        double length = prompts > 0 ? promptTokens / prompts : mix.promptTokens();
        double cached = Double.isNaN(hitRate)
                ? Math.min(mix.cachedTokens(), length * (1 + mix.cachedShare()) / 2)
                : hitRate * length;
        double context = (Double.isNaN(promptsRunning) ? mix.promptTokens() : promptsRunning)
                + mix.output().meanProgress();
        return new StepSample(
                batch,
                batch * context,
                prompts / ranks * stepSeconds / seconds * others,
                Math.max(1, length - cached),
                mix.fresh().variation() * Math.sqrt(Math.max(0, 1 - 1 / Math.max(1, prompts))),
                cached,
                prompts,
                stepSeconds);
    }
}
