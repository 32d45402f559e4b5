package dev.kvetch.storage.format;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.observation.Event;
import java.util.List;
import java.util.Optional;

/** An event. One of an unknown kind is read as a note, which keeps its text. */
public record EventV1(
        @JsonProperty("time") long time,
        @JsonProperty("source") String source,
        @JsonProperty("kind") String kind,
        @JsonProperty("text") String text,

        @JsonProperty("by") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<String> by,

        @JsonProperty("replicas") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<List<String>> replicas)
        implements StoredRecord {
    public static EventV1 from(Event event, IdMapper ids) {
        return new EventV1(
                event.time(),
                event.source(),
                ids.id(IdTable.EVENT, event.kind()),
                event.text(),
                Optional.of(event.by()).filter(by -> !by.isEmpty()),
                Optional.of(event.replicas()).filter(names -> !names.isEmpty()));
    }

    public Event toModel(IdMapper ids) {
        return new Event(
                time,
                source,
                ids.find(IdTable.EVENT, kind).orElse(Event.Kind.NOTE),
                text,
                by.orElse(""),
                replicas.orElse(List.of()));
    }
}
