package dev.kvetch.service.paging;

import dev.kvetch.model.status.ReceiverStatus;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A site's receivers, as a console sees them. No method blocks. */
public interface Receivers {
    CompletableFuture<List<ReceiverStatus>> status();

    /**
     * Sends a test page.
     *
     * @param name of one receiver; empty for all
     */
    CompletableFuture<List<ReceiverStatus.Tested>> test(Optional<String> name, String by);
}
