package dev.kvetch.model.capacity;

/**
 * What a pool's requests are like, apart from their rate.
 *
 * @param fresh the prompt tokens that miss the prefix cache
 * @param cachedShare of the prompt tokens
 * @param prefixes how many different prefixes the cached tokens come from. Requests with the same one share its KV cache.
 * @param burstiness the variance of the arrivals in some seconds over their mean, which is 1 for random arrivals
 * @param tokensPerStep more than 1 with speculative decoding
 */
public record RequestMix(
        LengthSpread fresh,
        double cachedShare,
        LengthSpread output,
        double prefixes,
        double burstiness,
        double tokensPerStep) {
    public double promptTokens() {
        return fresh.mean() / (1 - cachedShare);
    }

    /** False for an engine that counts tokens and no requests. */
    public boolean hasLengths() {
        return !Double.isNaN(promptTokens() + output.mean());
    }

    public double cachedTokens() {
        return promptTokens() * cachedShare;
    }

    /** The KV cache that the prefixes of so many running requests take, in tokens. */
    public double prefixTokens(double running) {
        return cachedTokens() * prefixes * (1 - Math.pow(1 - 1 / prefixes, running));
    }

    public RequestMix with(double promptTokens, double hitRate, double outputTokens) {
        return new RequestMix(
                fresh.withMean(promptTokens * (1 - hitRate)),
                hitRate,
                output.withMean(outputTokens),
                prefixes,
                burstiness,
                tokensPerStep);
    }

    public RequestMix withPrefixes(double count) {
        return new RequestMix(fresh, cachedShare, output, count, burstiness, tokensPerStep);
    }
}
