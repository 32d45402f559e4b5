package dev.kvetch.model.result;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * One message of a chat.
 *
 * @param fields its other fields, such as a tool call, as a JSON object; empty when it has none
 */
public record Message(String role, String text, String fields) {
    public static final String SEPARATOR = "\n\n";

    public static Message user(String text) {
        return new Message("user", text, "");
    }

    /** For an API that takes one text. */
    public static String joined(List<Message> messages) {
        return messages.stream().map(Message::text).collect(joining(SEPARATOR));
    }

    public Message withText(String other) {
        return new Message(role, other, fields);
    }
}
