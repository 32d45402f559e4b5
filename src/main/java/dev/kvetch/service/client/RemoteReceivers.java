package dev.kvetch.service.client;

import dev.kvetch.model.status.ReceiverStatus;
import dev.kvetch.service.api.ActionsV1;
import dev.kvetch.service.paging.Receivers;
import dev.kvetch.service.paging.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A service's receivers. */
public record RemoteReceivers(ServiceClient client) implements Receivers {
    @Override
    public CompletableFuture<List<ReceiverStatus>> status() {
        return client.async(() -> client.get("receivers", ActionsV1.ReceiverList.class).receivers().stream()
                .map(ActionsV1.ListedReceiver::toModel)
                .toList());
    }

    @Override
    public CompletableFuture<List<ReceiverStatus.Tested>> test(Optional<String> name, String by) {
        // A receiver that hangs may first hold up the page that is on its way.
        Duration timeout = Transport.TIMEOUT.multipliedBy(4);
        return client.async(() -> client
                .parse(
                        client.bytes(
                                client.call("receivers/test", Optional.of(new ActionsV1.TestPage(by, name)), timeout)),
                        ActionsV1.TestedReceivers.class)
                .receivers()
                .stream()
                .map(one -> new ReceiverStatus.Tested(one.name(), one.failure()))
                .toList());
    }
}
