package dev.kvetch.model.result;

import java.time.Duration;
import java.util.Locale;

/**
 * What to send. Every probe has a cap on its tokens and its time.
 *
 * @param model empty for the first that the server lists
 * @param prompt sent as it is; may be empty
 * @param promptTokens about this many fresh tokens are generated to follow {@code prompt}; 0 for none
 */
public record ProbeSpec(Api api, String model, String prompt, int promptTokens, int maxTokens, Duration timeout) {
    public static final int DEFAULT_PROMPT_TOKENS = 64;
    public static final int DEFAULT_MAX_TOKENS = 64;
    public static final int MOST_TOKENS = 32_768;
    public static final int MOST_PROMPT_TOKENS = 1_000_000;
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    public enum Api {
        /** Chat, or Triton's own where the server lists no model and says that it is Triton. */
        AUTO("Automatic"),
        CHAT("Chat"),
        COMPLETIONS("Completions"),
        TRITON("Triton");

        private final String label;

        Api(String label) {
            this.label = label;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String label() {
            return label;
        }
    }

    public ProbeSpec withModel(Api newApi, String newModel) {
        return new ProbeSpec(newApi, newModel, prompt, promptTokens, maxTokens, timeout);
    }

    public ProbeSpec withPrompt(String text, int freshTokens) {
        return new ProbeSpec(api, model, text, freshTokens, maxTokens, timeout);
    }

    public ProbeSpec withMaxTokens(int cap) {
        return new ProbeSpec(api, model, prompt, promptTokens, cap, timeout);
    }
}
