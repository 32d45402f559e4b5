package dev.kvetch.probe;

import dev.kvetch.model.result.Message;
import dev.kvetch.model.result.ProbeSpec;
import java.util.List;

/**
 * What a request says.
 *
 * @param fields a JSON object that is added to its body; may be empty
 * @param toTheCap whether the answer should run to its cap, past the place where the model would end it
 */
public record Payload(List<Message> messages, String fields, boolean toTheCap) {
    /** A typed prompt gets its natural answer. A generated one is for timing, and should give every token. */
    static Payload of(ProbeSpec spec, long seed) {
        return new Payload(List.of(Message.user(Prompts.of(spec, seed))), "", spec.promptTokens() > 0);
    }

    public String text() {
        return Message.joined(messages);
    }
}
