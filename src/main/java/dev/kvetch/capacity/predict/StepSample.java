package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.StepCost;

/**
 * The mean time of the steps in a short span, and the work that they did.
 *
 * @param context the tokens that the whole batch attended to
 * @param prefills the prompts that were prefilled, for each step
 * @param fresh the mean of their tokens that missed the prefix cache
 * @param variation the standard deviation of those tokens over their mean
 * @param cached the mean of their tokens that hit it
 * @param prompts how many there were; infinite where their luck has averaged out
 */
record StepSample(
        double batch,
        double context,
        double prefills,
        double fresh,
        double variation,
        double cached,
        double prompts,
        double seconds) {
    /** Engines prefill in chunks, and none tells their size. The mean latencies hardly depend on it. */
    static final int CHUNK_TOKENS = 2048;

    /** The mean time of a step by this cost. */
    double predicted(StepCost cost) {
        double plain = cost.step(batch, context, 0);
        return prefills > 0 ? plain + prefills * (prefillSteps(cost) - chunks(fresh) * plain) : plain;
    }

    /** How far chance moves it, as a share: a prefill holds up however many requests happen to be running. */
    double luck(StepCost cost) {
        return prompts > 0 ? (1 - cost.step(batch, context, 0) / predicted(cost)) / Math.sqrt(prompts * batch) : 0;
    }

    /** The mean length of the step during which a request arrives. A long step is more likely to be it. */
    double arrivalStep(StepCost cost) {
        double plain = cost.step(batch, context, 0);
        double chunk = prefillSteps(cost) / chunks(fresh);
        double share = Math.min(1, prefills * prefillSteps(cost) / predicted(cost));
        return (1 - share) * plain + share * chunk * (1 + variation * variation);
    }

    /** The mean time of the steps that prefill one prompt. A short and a long one stand for all. */
    double prefillSteps(StepCost cost) {
        double swing = Math.min(variation, 0.95) * fresh;
        double plain = cost.step(batch, context, 0);
        return (added(cost, fresh - swing, plain) + added(cost, fresh + swing, plain)) / 2 + chunks(fresh) * plain;
    }

    private double added(StepCost cost, double tokens, double plain) {
        return chunks(tokens) * (cost.step(batch, context, cost.prefill(tokens, cached) / chunks(tokens)) - plain);
    }

    private static double chunks(double tokens) {
        return Math.max(1, Math.ceil(tokens / CHUNK_TOKENS));
    }
}
