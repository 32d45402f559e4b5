package dev.kvetch.model.capacity;

/**
 * How long an engine's step takes. Times are seconds.
 *
 * @param base for any step, mostly to read the weights
 * @param perRootOfBatch times the square root of the batch. On real GPUs each further request costs less than the last.
 * @param perContextToken for each token in the KV cache of the batch
 * @param perPromptToken the compute for one token
 * @param overlap the share of a decode step during which the compute is free for prefill
 * @param attentionTokens the depth in a prompt at which attention doubles the compute for a token
 */
public record StepCost(
        double base,
        double perRootOfBatch,
        double perContextToken,
        double perPromptToken,
        double overlap,
        double attentionTokens) {
    /** @param context the tokens that the whole batch attends to */
    public double decode(double batch, double context) {
        return base + perRootOfBatch * Math.sqrt(batch) + perContextToken * context;
    }

    /** The compute for these tokens of a prompt, which come after {@code depth} others. */
    public double prefill(double tokens, double depth) {
        return perPromptToken * tokens * (1 + (depth + tokens / 2) / attentionTokens);
    }

    /** A whole step: its decoding, and the compute that does not fit into the time spent on reading memory. */
    public double step(double batch, double context, double prefillSeconds) {
        double decode = decode(batch, context);
        return decode + Math.max(0, prefillSeconds + perPromptToken * batch - overlap * decode);
    }

    public StepCost scaled(double decodeFactor, double prefillFactor) {
        return new StepCost(
                base * decodeFactor,
                perRootOfBatch * decodeFactor,
                perContextToken * decodeFactor,
                perPromptToken * prefillFactor,
                overlap,
                attentionTokens);
    }
}
