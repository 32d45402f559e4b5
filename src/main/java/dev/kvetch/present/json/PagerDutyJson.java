package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.present.view.AlertView;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** An event of PagerDuty's Events API v2. */
public record PagerDutyJson(
        @JsonProperty("routing_key") String routingKey,
        @JsonProperty("event_action") String action,
        @JsonProperty("dedup_key") String dedupKey,

        @JsonProperty("payload") @JsonInclude(JsonInclude.Include.NON_ABSENT)
        Optional<Payload> payload) {
    record Payload(
            @JsonProperty("summary") String summary,
            @JsonProperty("source") String source,
            @JsonProperty("severity") String severity,
            @JsonProperty("timestamp") String timestamp,

            @JsonProperty("group") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            String group,

            @JsonProperty("class") String cause,
            @JsonProperty("custom_details") Map<String, String> details) {}

    public static PagerDutyJson trigger(String routingKey, String dedupKey, Alert alert, AlertView view) {
        Incident incident = alert.incident();
        return trigger(
                routingKey,
                dedupKey,
                new Payload(
                        view.title(),
                        incident.source(),
                        incident.currentSeverity().id(),
                        Instant.ofEpochMilli(incident.opened()).toString(),
                        String.join(", ", alert.models()),
                        incident.cause().id(),
                        details(view)));
    }

    /** It is critical, since a service may be set to wake nobody for less. */
    public static PagerDutyJson test(String routingKey, String dedupKey, AlertView view, long now) {
        return trigger(
                routingKey,
                dedupKey,
                new Payload(
                        view.title(),
                        "kvetch",
                        "critical",
                        Instant.ofEpochMilli(now).toString(),
                        "",
                        "test",
                        details(view)));
    }

    public static PagerDutyJson acknowledge(String routingKey, String dedupKey) {
        return new PagerDutyJson(routingKey, "acknowledge", dedupKey, Optional.empty());
    }

    public static PagerDutyJson resolve(String routingKey, String dedupKey) {
        return new PagerDutyJson(routingKey, "resolve", dedupKey, Optional.empty());
    }

    @Override
    public String toString() {
        return action + " " + dedupKey;
    }

    private static PagerDutyJson trigger(String routingKey, String dedupKey, Payload payload) {
        return new PagerDutyJson(routingKey, "trigger", dedupKey, Optional.of(payload));
    }

    private static Map<String, String> details(AlertView view) {
        Map<String, String> details = new LinkedHashMap<>();
        details.put("story", view.story().orElse(""));
        details.put("evidence", String.join("\n", view.evidence()));
        details.put("do_first", view.action().orElse(""));
        details.put("remarks", String.join("\n", view.remarks()));
        details.put("incident", view.footer());
        details.values().removeIf(String::isEmpty);
        return details;
    }
}
