package dev.kvetch.runtime.run;

import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.Target;
import dev.kvetch.ingest.discovery.Discovery;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.ingest.scrape.Poller;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.status.Snapshot;
import dev.kvetch.net.Http;
import dev.kvetch.net.Webhook;
import dev.kvetch.probe.Experiment;
import dev.kvetch.probe.Prober;
import dev.kvetch.probe.Requests;
import dev.kvetch.probe.WarmUp;
import dev.kvetch.runtime.pipeline.Inspection;
import dev.kvetch.runtime.pipeline.Pipeline;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** All that a console or a command does on the network. One serves the whole program. */
public final class FeedFactory implements AutoCloseable {
    private static final Duration WEBHOOK_TIMEOUT = Duration.ofSeconds(5);

    private final Profiles profiles;
    private final Http http = new Http();
    private final ExecutorService errands = Executors.newCachedThreadPool(Poller.daemon("kvetch-errand"));
    private final Set<String> warm = ConcurrentHashMap.newKeySet();

    public FeedFactory(Profiles profiles) {
        this.profiles = profiles;
    }

    public Profiles profiles() {
        return profiles;
    }

    /**
     * @param pipeline may already hold a past; from now on only the monitor touches it
     * @param onTick called on the monitor's thread once an interval and after each command; a snapshot is made if it asks
     */
    public Runner watch(Site site, Pipeline pipeline, Consumer<Supplier<Snapshot>> onTick) {
        return new Runner(profiles, http, site, pipeline, onTick).start();
    }

    /** Runs work that blocks, away from the caller's thread. */
    public <T> CompletableFuture<T> later(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        errands.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    /** Scrapes the target once. */
    public CompletableFuture<Inspection> inspect(Target target) {
        return later(() -> Inspection.of(
                List.of(Fetcher.of(target, http, profiles, InstantSource.system())
                        .fetch()),
                Site.of(List.of(target), profiles),
                profiles));
    }

    /** Asks a finder once for the names of its targets. */
    public CompletableFuture<List<String>> find(Target finder) {
        return later(() -> {
            if (!finder.isPrometheus()) {
                return Discovery.of(finder, http).find().stream()
                        .map(Target::name)
                        .toList();
            }
            Set<String> names = new LinkedHashSet<>();
            ReplaySource.of(finder, Span.ending(System.currentTimeMillis(), Duration.ofMinutes(2)), profiles)
                    .read(entry -> {
                        if (entry instanceof Scrape scrape) {
                            names.add(scrape.source());
                        }
                    });
            return List.copyOf(names);
        });
    }

    public record Models(ProbeSpec.Api api, List<String> names) {}

    public CompletableFuture<Models> models(Target target, ProbeSpec.Api api) {
        return later(() -> {
            try (Prober prober = new Prober(http, target)) {
                Prober.Listing listing = prober.list(api, ProbeSpec.DEFAULT_TIMEOUT);
                return new Models(listing.api(), listing.models());
            }
        });
    }

    /** Work under way. Stopping it closes its connections, and its result says how far it got. */
    public record Flight<T>(CompletableFuture<T> result, Runnable stop) {}

    /** The listeners are called on the probes' threads. */
    public Flight<ProbeRun> probe(ProbePlan plan, Consumer<Chunk> onFirstAnswer, Consumer<ProbeResult> onEach) {
        Experiment experiment = new Experiment(http, plan, onFirstAnswer, onEach);
        return new Flight<>(
                later(() -> {
                    warmUp(plan.subject(), plan.concurrency());
                    return experiment.run();
                }),
                experiment::stop);
    }

    public static String curl(Target target, ProbeSpec spec, ProbeResult result) {
        return Requests.curl(target, spec, result);
    }

    /** For load, whose code is warmed up first. Blocks. */
    public Prober prober(Target target, int streams) {
        warmUp(target, streams);
        return new Prober(http, target);
    }

    /** Does nothing when the site has no webhook. {@code onFailure} is told why, without the URL's path. */
    public void callWebhook(Site site, String json, Consumer<String> onFailure) {
        site.webhook()
                .ifPresent(url -> errands.execute(() -> Webhook.post(http, url, json, WEBHOOK_TIMEOUT)
                        .ifPresent(why -> onFailure.accept("the webhook failed: " + why))));
    }

    /** Gives a webhook call that is under way a moment to end. */
    @Override
    public void close() {
        errands.shutdown();
        try {
            errands.awaitTermination(1, TimeUnit.SECONDS);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        http.close();
    }

    private void warmUp(Target target, int streams) {
        if (warm.add(target.server().base().scheme() + (streams > 8))) {
            WarmUp.run(http, target, streams);
        }
    }
}
