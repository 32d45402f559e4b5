package dev.kvetch.model;

import java.time.Duration;

/**
 * What to send. Every probe has a cap on its tokens and its time.
 *
 * @param model empty for the first that the server lists
 * @param prompt empty for a generated one of about {@code promptTokens}
 */
public record ProbeSpec(String model, String prompt, int promptTokens, int maxTokens, Duration timeout) {
    public static final int DEFAULT_PROMPT_TOKENS = 64;
    public static final int DEFAULT_MAX_TOKENS = 64;
    public static final int MOST_TOKENS = 32_768;
    public static final int MOST_PROMPT_TOKENS = 1_000_000;
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);
}
