package dev.kvetch.model.result;

import dev.kvetch.model.cause.Cause;
import java.util.Locale;

/** What a probe is set against. Each pair settles one question. */
public enum Pairing {
    NONE("Single", "What would a user feel now?", 1, ProbeSpec.DEFAULT_PROMPT_TOKENS, ProbeSpec.DEFAULT_MAX_TOKENS),
    GATEWAY("Gateway against replica", "Does the way in add delay, or hold the stream back?", 5, 64, 32),
    PEER("Suspect against peer", "Is this replica slower than another at the same work?", 5, 256, 32),
    CACHE("Cold against warm", "Does the prefix cache shorten a repeated prompt?", 3, 2000, 4),
    FREEZE("Beside a huge prompt", "Does one long prefill freeze the other answers?", 3, 8000, 192);

    private final String label;
    private final String question;
    private final int count;
    private final int promptTokens;
    private final int maxTokens;

    Pairing(String label, String question, int count, int promptTokens, int maxTokens) {
        this.label = label;
        this.question = question;
        this.count = count;
        this.promptTokens = promptTokens;
        this.maxTokens = maxTokens;
    }

    /** The pair that tells this cause from its look-alikes. It may need a second target that a site lacks. */
    public static Pairing confirming(Cause cause) {
        return switch (cause) {
            case PREFILL_STALL, LONG_PROMPTS -> FREEZE;
            case CACHE_MISS, RESTART -> CACHE;
            case GATEWAY, UNEXPLAINED -> GATEWAY;
            case ERRORS, UNREACHABLE -> NONE;
            default -> PEER;
        };
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String label() {
        return label;
    }

    public String question() {
        return question;
    }

    public boolean needsSecondTarget() {
        return this == GATEWAY || this == PEER;
    }

    public int usualCount() {
        return count;
    }

    public int usualPromptTokens() {
        return promptTokens;
    }

    public int usualMaxTokens() {
        return maxTokens;
    }
}
