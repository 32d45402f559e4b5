package dev.kvetch.service.paging;

import dev.kvetch.model.incident.Outbox;
import dev.kvetch.present.view.AlertView;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** A message for people, to a channel that keeps no state. */
record ChatProtocol(Function<AlertView, Record> body) implements Protocol {
    @Override
    public List<Post> posts(Outbox.Message message, Context context) {
        return test(context.view(message.alert()), context);
    }

    @Override
    public List<Post> test(AlertView view, Context context) {
        return List.of(new Post(context.receiver().address(), body.apply(view)));
    }

    /** Slack's limit. */
    @Override
    public Duration pace() {
        return Duration.ofSeconds(1);
    }
}
