package dev.kvetch.service.paging;

import static java.util.Objects.requireNonNull;

import dev.kvetch.model.incident.Alert;
import dev.kvetch.model.incident.Incident;
import dev.kvetch.model.incident.Outbox;
import dev.kvetch.present.json.PagerDutyJson;
import dev.kvetch.present.view.AlertView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** PagerDuty holds an alert until it is resolved, and tells nobody of a second trigger under the same key. */
final class PagerDutyProtocol implements Protocol {
    private static final String KEY = "dedup_key";

    /** An incident that has grown worse, or that nobody has any more, must wake somebody again, and so needs a new key. */
    @Override
    public Map<String, String> identity(Alert alert, Optional<Outbox.Message> last, Context context) {
        Incident incident = alert.incident();
        if (last.isEmpty()) {
            return Map.of(KEY, incident.key());
        }
        Alert before = last.get().alert();
        boolean wakes = before.kind() == Alert.Kind.ACKNOWLEDGED
                || alert.kind() == Alert.Kind.UNSILENCED
                || incident.details().spreadAt() > before.incident().details().spreadAt()
                || incident.severity().compareTo(before.incident().severity()) > 0;
        return wakes
                ? Map.of(KEY, incident.key() + "." + Long.toString(alert.time(), Character.MAX_RADIX))
                : last.get().identity();
    }

    @Override
    public List<Post> posts(Outbox.Message message, Context context) {
        String routingKey = context.receiver().revealRoutingKey();
        String key = requireNonNull(message.identity().get(KEY));
        Alert alert = message.alert();
        PagerDutyJson event = switch (alert.kind()) {
            case ACKNOWLEDGED -> PagerDutyJson.acknowledge(routingKey, key);
            case RESOLVED -> PagerDutyJson.resolve(routingKey, key);
            default -> PagerDutyJson.trigger(routingKey, key, alert, context.view(alert));
        };
        return Stream.concat(
                        Stream.of(event),
                        message.replaced().stream()
                                .map(old -> PagerDutyJson.resolve(routingKey, requireNonNull(old.get(KEY)))))
                .map(one -> post(one, context))
                .toList();
    }

    /** It stays open, as a page that is resolved at once may never ring. */
    @Override
    public List<Post> test(AlertView view, Context context) {
        return List.of(post(
                PagerDutyJson.test(
                        context.receiver().revealRoutingKey(), "kvetch-test-" + context.now(), view, context.now()),
                context));
    }

    /** It takes about 120 events a minute. */
    @Override
    public Duration pace() {
        return Duration.ofMillis(500);
    }

    private static Post post(PagerDutyJson event, Context context) {
        HttpUrl given = context.receiver().address();
        HttpUrl.Builder url = given.newBuilder().removeAllQueryParameters("routing_key");
        return new Post(
                (given.encodedPath().equals("/") ? url.encodedPath("/v2/enqueue") : url).build(),
                event,
                List.of(event.routingKey()));
    }
}
