package dev.kvetch.runtime.run;

import dev.kvetch.capacity.sweep.SloCheck;
import dev.kvetch.config.profile.Profiles;
import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.Site;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.diagnosis.triage.SweepJudge;
import dev.kvetch.ingest.discovery.Discovery;
import dev.kvetch.ingest.input.Scrape;
import dev.kvetch.ingest.scrape.Fetcher;
import dev.kvetch.model.metric.Span;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.net.DaemonThreads;
import dev.kvetch.net.Http;
import dev.kvetch.probe.Experiment;
import dev.kvetch.probe.Prober;
import dev.kvetch.probe.Requests;
import dev.kvetch.probe.WarmUp;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.storage.format.SweepFile;
import dev.kvetch.storage.recording.SweepStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs jobs from this machine. */
final class LocalJobs implements Jobs, AutoCloseable {
    /** More streams than this use other code, which needs a warm-up of its own. */
    private static final int FEW_STREAMS = 8;

    private final Profiles profiles;
    private final Http http;
    private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("kvetch-job"));
    private final Set<String> warm = ConcurrentHashMap.newKeySet();

    LocalJobs(Profiles profiles, Http http) {
        this.profiles = profiles;
        this.http = http;
    }

    @Override
    public CompletableFuture<Inspection> inspect(Target target) {
        return run(() -> Inspection.of(
                List.of(Fetcher.of(target, http, profiles, InstantSource.system())
                        .fetch()),
                Site.of(List.of(target), profiles),
                profiles));
    }

    @Override
    public CompletableFuture<List<String>> find(Target discovery) {
        return run(() -> {
            if (!discovery.isPrometheus()) {
                return Discovery.of(discovery, http, profiles.platform()).find().stream()
                        .map(Target::name)
                        .toList();
            }
            Set<String> names = new LinkedHashSet<>();
            ReplaySource.of(
                            discovery,
                            Span.ending(System.currentTimeMillis(), Duration.ofMinutes(2)),
                            "the last two minutes",
                            profiles)
                    .read(input -> {
                        if (input instanceof Scrape scrape) {
                            names.add(scrape.source());
                        }
                    });
            return List.copyOf(names);
        });
    }

    @Override
    public CompletableFuture<Models> models(Target target, ProbeSpec.Api api) {
        return run(() -> {
            try (Prober prober = new Prober(http, target)) {
                Prober.Listing listing = prober.list(api, ProbeSpec.DEFAULT_TIMEOUT);
                return new Models(listing.api(), listing.models());
            }
        });
    }

    @Override
    public Job<ProbeRun> probe(ProbePlan plan, Feed feed, Consumer<ProbeStep> onStep) {
        ProbeJob job = new ProbeJob(plan, feed, new Experiment(http, plan, onStep));
        return new Job<>(
                run(() -> {
                    warmUp(plan.subject(), plan.concurrency());
                    return job.run();
                }),
                job::stop);
    }

    @Override
    public String curl(Target target, ProbeSpec spec, ProbeResult result) {
        return Requests.curl(target, spec, result);
    }

    @Override
    public Job<Capacity> sweep(
            SweepPlan plan, Feed feed, Optional<Set<String>> engines, Consumer<SweepProgress> onProgress) {
        SweepJob job = new SweepJob(plan, feed, engines, onProgress, () -> {
            warmUp(plan.target(), ProbePlan.MOST_AT_ONCE);
            return new Prober(http, plan.target());
        });
        return new Job<>(run(() -> job.run(new SetupReader(profiles, http))), job::stop);
    }

    @Override
    public Capacity judge(SweepRun run) {
        return SweepJudge.judge(run);
    }

    @Override
    public Capacity judgeAgain(SweepRun run, SweepTerms terms) {
        return SweepJudge.judge(SloCheck.again(run, terms));
    }

    @Override
    public String json(Capacity run) {
        return SweepFile.text(run);
    }

    @Override
    public CompletableFuture<List<Capacity>> savedSweeps(
            Path folder, Predicate<Path> wanted, Consumer<String> onUnreadable) {
        return run(() -> new SweepStore(folder)
                .list(wanted, onUnreadable).stream().map(SweepJudge::judge).toList());
    }

    @Override
    public CompletableFuture<Capacity> save(Capacity sweep, Path folder) {
        return run(() -> {
            new SweepStore(folder).save(sweep);
            return sweep;
        });
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private <T> CompletableFuture<T> run(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        threads.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    private void warmUp(Target target, int streams) {
        if (warm.add(target.server().base().scheme() + (streams > FEW_STREAMS))) {
            WarmUp.run(http, target, streams);
        }
    }
}
