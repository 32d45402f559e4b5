package dev.kvetch.model.incident;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one receiver has been told, and what it has yet to get.
 *
 * @param kind the id of its kind, since a name can pass to a receiver of another kind
 * @param waiting oldest first
 * @param open the last message about each incident that it has not been told is resolved, by the incident's id
 * @param notBefore when it may be tried again, if it has asked for a pause
 */
public record Outbox(String receiver, String kind, List<Message> waiting, Map<String, Message> open, long notBefore) {
    /**
     * @param id the same for each try, so that a receiver can drop a duplicate
     * @param identity what the receiver knows the incident by, such as Alertmanager's labels
     * @param replaced the identity that it had until now, when that changes with this message
     */
    public record Message(
            String id, Alert alert, Map<String, String> identity, Optional<Map<String, String>> replaced) {}

    public boolean isEmpty() {
        return waiting.isEmpty() && open.isEmpty();
    }
}
