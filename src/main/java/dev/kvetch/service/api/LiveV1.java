package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.status.View;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A console's question for the next snapshot, and the answer's own part. The answer has two lines: this, and a {@link FleetV1}. */
public final class LiveV1 {
    private LiveV1() {}

    /**
     * @param console an id that it has made up for itself
     * @param after the number of the last answer that it has read; 0 for none
     * @param range how far its charts reach back, in milliseconds
     * @param every the least milliseconds between two snapshots
     */
    public record Question(
            @JsonProperty("console") String console,
            @JsonProperty("after") long after,
            @JsonProperty("scope") Optional<ScopeV1> scope,
            @JsonProperty("range") long range,
            @JsonProperty("every") long every) {
        public Optional<View> view() {
            return scope.map(given -> new View(given.toModel(), Duration.ofMillis(range)));
        }
    }

    /**
     * @param whole whether it stands by itself, and does not go on from the last
     * @param now by the service's clock
     * @param site absent when it is as before
     * @param paged the ids of the incidents that have paged since the last answer
     */
    public record Answer(
            @JsonProperty("number") long number,
            @JsonProperty("whole") boolean whole,
            @JsonProperty("now") long now,
            @JsonProperty("site") Optional<ServedSiteV1> site,
            @JsonProperty("focus") Optional<FocusV1> focus,
            @JsonProperty("paged") List<String> paged) {}
}
