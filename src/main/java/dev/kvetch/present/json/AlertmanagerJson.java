package dev.kvetch.present.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.kvetch.model.metric.Span;
import dev.kvetch.present.view.AlertView;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A post to Alertmanager's API v2, which is a bare array. */
public record AlertmanagerJson(@JsonValue List<PostedAlert> alerts) {
    /** @param labels are its identity, so nothing that moves may be among them */
    public record PostedAlert(
            @JsonProperty("labels") Map<String, String> labels,
            @JsonProperty("annotations") Map<String, String> annotations,
            @JsonProperty("startsAt") String startsAt,
            @JsonProperty("endsAt") String endsAt) {
        /** It fires until the span ends. */
        public static PostedAlert of(Map<String, String> labels, Map<String, String> annotations, Span span) {
            return new PostedAlert(
                    new TreeMap<>(labels),
                    annotations,
                    Instant.ofEpochMilli(span.from()).toString(),
                    Instant.ofEpochMilli(Math.max(span.from(), span.to())).toString());
        }
    }

    /** The names that templates usually show. */
    public static Map<String, String> annotations(AlertView view) {
        Map<String, String> annotations = new LinkedHashMap<>();
        annotations.put("summary", view.title());
        annotations.put(
                "description",
                Stream.concat(view.body().stream(), Stream.of(view.footer())).collect(joining("\n")));
        view.action().ifPresent(first -> annotations.put("action", first));
        return annotations;
    }
}
