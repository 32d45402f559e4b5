package dev.kvetch.capacity.sweep;

import dev.kvetch.config.workload.BodyFields;
import dev.kvetch.model.result.Message;
import java.util.List;

/**
 * All that one user is going to ask, turn by turn.
 *
 * @param source where it stands in a file; may be empty
 * @param model empty for the sweep's own
 * @param sharedCharacters of its first prompt, which other requests have sent too
 */
record Script(String source, List<Turn> turns, String model, BodyFields fields, int sharedCharacters) {
    /** @param promptTokens of these messages alone; NaN for a text from a file */
    record Turn(List<Message> messages, double promptTokens, int maxTokens) {
        static Turn of(String text, int promptTokens, int maxTokens) {
            return new Turn(List.of(Message.user(text)), promptTokens, maxTokens);
        }
    }
}
