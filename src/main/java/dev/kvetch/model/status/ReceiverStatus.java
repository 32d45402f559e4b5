package dev.kvetch.model.status;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * How delivery to one receiver stands.
 *
 * @param takes which incidents it gets, in words
 * @param delivered messages since Kvetch started
 * @param failedTries posts that failed since then
 * @param dropped messages that it refused for good, or that found its outbox full
 * @param oldestWaiting when the first of the waiting messages was due
 * @param failure why its last post failed
 */
public record ReceiverStatus(
        String name,
        String kind,
        String takes,
        int waiting,
        long delivered,
        long failedTries,
        long dropped,
        OptionalLong oldestWaiting,
        OptionalLong lastDelivered,
        Optional<String> failure) {
    /** What became of a test page. */
    public record Tested(String name, Optional<String> failure) {
        /** An accepted post is no proof that anybody sees it. */
        public String describe() {
            return name
                    + failure.map(why -> " did not take the test page: " + why + ".")
                            .orElse(" took the test page. Check that it arrives.");
        }
    }
}
