package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.present.view.AlertView;
import dev.kvetch.present.wording.IncidentWording;
import java.util.Optional;

/**
 * What a webhook gets. Fields may be added, and never removed or renamed.
 *
 * @param incident empty in a test
 * @param messageId the same when a message is sent again
 */
public record WebhookJson(
        @JsonProperty("text") String text,
        @JsonProperty("site") Optional<String> site,
        @JsonProperty("incident") Optional<IncidentJson> incident,
        @JsonProperty("event") String event,
        @JsonProperty("message_id") String messageId) {
    public static WebhookJson of(Alert alert, AlertView view, String site, String messageId) {
        Incident incident = alert.incident();
        Alert.Kind event = alert.kind().pages() && !alert.isNews() ? Alert.Kind.CHANGED : alert.kind();
        return new WebhookJson(
                ChatJson.disarmed(
                        alert.isNews()
                                ? incident.currentSeverity() + " " + IncidentWording.headline(incident)
                                : view.title()),
                Json.unlessEmpty(site),
                Optional.of(IncidentJson.of(incident)),
                event.id(),
                messageId);
    }

    public static WebhookJson test(AlertView view, String site, String messageId) {
        return new WebhookJson(
                ChatJson.disarmed(view.title()), Json.unlessEmpty(site), Optional.empty(), "test", messageId);
    }
}
