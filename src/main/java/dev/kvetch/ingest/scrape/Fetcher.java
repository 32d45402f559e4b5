package dev.kvetch.ingest.scrape;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.net.Http;
import java.time.InstantSource;
import java.util.List;

/** Reads one target's metrics. It may remember what it learnt, and is used by one thread at a time. */
public interface Fetcher {
    /** Blocks for a few seconds at most, and reports any failure in the result. */
    Scrape fetch();

    static Fetcher of(Target target, Http http, Profiles profiles, InstantSource clock) {
        return target.address()
                .<Fetcher>map(address -> new HttpFetcher(target, address, http, profiles, clock))
                .orElseGet(() -> new NvidiaSmi(target.name(), List.of(Target.LOCAL_GPUS), clock));
    }
}
