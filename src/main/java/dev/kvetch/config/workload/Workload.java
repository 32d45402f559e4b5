package dev.kvetch.config.workload;

import dev.kvetch.model.metric.Unit;

/** The requests of a sweep. A part that is meant to be shared hits the prefix cache, and the rest never does. */
public sealed interface Workload permits Workload.Generated, PromptFile, RequestTrace {
    int USUAL_PROMPT_TOKENS = 256;
    int USUAL_MAX_TOKENS = 128;
    int MOST_TURNS = 100;

    /** A rough rule, for a text that only the server could count. */
    int CHARACTERS_A_TOKEN = 4;

    String describe();

    /**
     * @param prompt of each turn's own message
     * @param shared the part of a session's first prompt that all have in common
     * @param origin where the lengths were seen; empty when the user gave them
     */
    record Generated(Lengths prompt, Lengths output, double shared, int turns, String origin) implements Workload {
        public Generated(int promptTokens, int outputTokens, double shared) {
            this(Lengths.fixed(promptTokens), Lengths.fixed(outputTokens), shared, 1, "");
        }

        @Override
        public String describe() {
            String sessions = turns > 1 ? ", in sessions of " + turns + " turns" : "";
            return prompt.words() + " tokens in (" + Unit.RATIO.format(shared) + " shared), " + output.words() + " out"
                    + sessions
                    + (origin.isEmpty() ? "" : ", as seen " + origin);
        }
    }
}
