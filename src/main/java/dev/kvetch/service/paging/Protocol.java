package dev.kvetch.service.paging;

import dev.kvetch.config.site.Receiver;
import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.present.json.ChatJson;
import dev.kvetch.present.json.TeamsJson;
import dev.kvetch.present.view.AlertView;
import dev.kvetch.present.wording.Times;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;

/** How one kind of receiver is told of an alert. */
interface Protocol {
    /**
     * One post.
     *
     * @param secrets those that the body holds
     */
    record Post(HttpUrl url, Record body, List<String> secrets) {
        Post(HttpUrl url, Record body) {
            this(url, body, List.of());
        }
    }

    /** All that a post may say besides its message. */
    record Context(Receiver receiver, String site, Times times, long now) {
        AlertView view(Alert alert) {
            return AlertView.of(alert, site, times, now);
        }
    }

    static Protocol of(Receiver.Kind kind) {
        return switch (kind) {
            case WEBHOOK, NEWS_WEBHOOK -> new WebhookProtocol();
            case SLACK -> new ChatProtocol(ChatJson::of);
            case TEAMS -> new ChatProtocol(TeamsJson::of);
            case PAGERDUTY -> new PagerDutyProtocol();
            case ALERTMANAGER -> new AlertmanagerProtocol();
        };
    }

    /**
     * What the receiver is to know the incident by, from an alert that pages on.
     *
     * @param last what it was last told about the incident
     */
    default Map<String, String> identity(Alert alert, Optional<Outbox.Message> last, Context context) {
        return Map.of();
    }

    /**
     * In order. If one fails, all are sent again.
     *
     * @throws ConfigException when a secret cannot be read
     */
    List<Post> posts(Outbox.Message message, Context context);

    List<Post> test(AlertView view, Context context);

    /**
     * What keeps a receiver that forgets up to date.
     *
     * @param recent the last message about each incident that is open or has just been resolved
     */
    default List<Post> reminders(List<Outbox.Message> recent, Context context) {
        return List.of();
    }

    /** The least time from one message to the next. */
    default Duration pace() {
        return Duration.ZERO;
    }
}
