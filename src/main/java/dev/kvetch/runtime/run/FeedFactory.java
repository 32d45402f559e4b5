package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.Site;
import dev.kvetch.model.cause.Wording;
import dev.kvetch.net.Http;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.pipeline.Pipeline;
import dev.kvetch.runtime.query.SiteHistory;
import java.util.Optional;

/** Makes the feeds and jobs of one program, which share its connections. */
public final class FeedFactory implements AutoCloseable {
    private final Profiles profiles;
    private final Wording wording;
    private final Http http = new Http();
    private final LocalJobs jobs;

    /** @param wording gives the sentences that history keeps beside each incident */
    public FeedFactory(Profiles profiles, Wording wording) {
        this.wording = wording;
        this.profiles = profiles;
        this.jobs = new LocalJobs(profiles, http);
    }

    public Profiles profiles() {
        return profiles;
    }

    public Http http() {
        return http;
    }

    public Jobs jobs() {
        return jobs;
    }

    public InputSource source(Site site, boolean simulated) {
        return new LiveSource(site, simulated, profiles, http);
    }

    /**
     * Blocks while the source plays its past. The result is yet to be started.
     *
     * @param forCharts whether to keep the recent frames that charts draw
     */
    public Runner runner(InputSource source, Optional<SiteHistory> history, boolean forCharts) {
        // A recording's addresses are never asked.
        if (forCharts && source instanceof LiveSource) {
            history.ifPresent(stored -> stored.fillFrom(new PrometheusPast(profiles, http, wording)));
        }
        return new Runner(
                new Pipeline(profiles, source.site(), forCharts), source, history, wording, ThreadWorker::new);
    }

    /** A feed of real targets that stores nothing and draws no chart. */
    public Runner runner(Site site) {
        return runner(source(site, false), Optional.empty(), false);
    }

    @Override
    public void close() {
        jobs.close();
        http.close();
    }
}
