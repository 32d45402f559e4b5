package dev.kvetch.monitor;

import dev.kvetch.model.Event;
import dev.kvetch.model.ProbeRun;
import dev.kvetch.profile.Site;
import java.util.concurrent.CompletableFuture;

/** A pipeline that is running, on live targets or on a simulated fleet's own clock. Any thread may call it; none is blocked. */
public interface Watch extends AutoCloseable {
    /** With the targets that have been found. */
    Site site();

    /** The present, in epoch milliseconds. */
    long now();

    void configure(Site newSite, boolean simulated);

    void look(Pipeline.View view);

    /** Done once every earlier command has been carried out. */
    CompletableFuture<Boolean> settled();

    void probed(ProbeRun probes);

    void mark(Event event);

    /** The witness hears the pipeline until the result is run. */
    Runnable add(Witness witness);

    /** Once it returns, the pipeline is no longer touched. */
    @Override
    void close();
}
