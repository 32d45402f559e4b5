package dev.kvetch.service.paging;

import dev.kvetch.net.Webhook;
import dev.kvetch.present.json.IncidentJson;
import dev.kvetch.runtime.feed.Subscriber;
import dev.kvetch.runtime.run.FeedFactory;
import java.time.Duration;
import java.util.function.Consumer;

/** Posts each alert to the site's webhook, if it has one. */
public final class WebhookSubscriber {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private WebhookSubscriber() {}

    /** @param onFailure is told why, without the URL's path. It must not block, or later alerts would wait. */
    public static Subscriber of(FeedFactory feeds, Consumer<String> onFailure) {
        return Subscriber.ofAlerts(alert -> alert.site()
                .webhook()
                .flatMap(url -> Webhook.post(
                        feeds.http(), url, IncidentJson.webhookBody(alert.site().name(), alert.incident()), TIMEOUT))
                .ifPresent(why -> onFailure.accept("the webhook failed: " + why)));
    }
}
