package dev.kvetch.service.paging;

import dev.kvetch.model.incident.Outbox;
import dev.kvetch.present.json.WebhookJson;
import dev.kvetch.present.view.AlertView;
import java.util.List;

/** The whole incident as JSON, for a program. */
final class WebhookProtocol implements Protocol {
    @Override
    public List<Post> posts(Outbox.Message message, Context context) {
        return List.of(new Post(
                context.receiver().address(),
                WebhookJson.of(message.alert(), context.view(message.alert()), context.site(), message.id())));
    }

    @Override
    public List<Post> test(AlertView view, Context context) {
        return List.of(new Post(
                context.receiver().address(), WebhookJson.test(view, context.site(), "test-" + context.now())));
    }
}
