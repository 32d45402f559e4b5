package dev.kvetch.runtime.feed;

import dev.kvetch.config.site.Site;
import dev.kvetch.model.observation.Event;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.status.View;
import dev.kvetch.runtime.pipeline.Subscriber;
import java.util.concurrent.CompletableFuture;

/** A pipeline that is running, on live targets or on a simulated fleet's own clock. Any thread may call it; none is blocked. */
public interface Feed extends AutoCloseable {
    /** With the targets that have been found. */
    Site site();

    /** The present, in epoch milliseconds. */
    long now();

    void configure(Site newSite, boolean simulated);

    void look(View view);

    /** Done once every earlier command has been carried out. */
    CompletableFuture<Boolean> settled();

    void probed(ProbeRun probes);

    void mark(Event event);

    /** The witness hears the pipeline until the result is run. */
    Runnable add(Subscriber witness);

    /** Once it returns, the pipeline is no longer touched. */
    @Override
    void close();
}
