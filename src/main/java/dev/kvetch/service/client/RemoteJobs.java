package dev.kvetch.service.client;

import static java.util.Objects.requireNonNull;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepTerms;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Inspection;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.service.api.JobsV1;
import dev.kvetch.service.api.SweepPlanV1;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.SweepFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Probes and sweeps that a service sends, since only it can reach the engines. Sweeps are saved on this machine. */
public final class RemoteJobs implements Jobs {
    private static final long POLL_MILLIS = 150;

    private final ServiceClient client;
    private final Jobs local;

    public RemoteJobs(ServiceClient client, Jobs local) {
        this.client = client;
        this.local = local;
    }

    @Override
    public CompletableFuture<Inspection> inspect(Target target) {
        return local.inspect(target);
    }

    @Override
    public CompletableFuture<List<String>> find(Target discovery) {
        return local.find(discovery);
    }

    @Override
    public CompletableFuture<Models> models(Target target, ProbeSpec.Api api) {
        IdMapper ids = new IdMapper();
        return client.async(() -> {
            JobsV1.Models listed = client.post(
                    "models", new JobsV1.ModelsQuestion(target.name(), ids.id(IdTable.API, api)), JobsV1.Models.class);
            return new Models(ids.get(IdTable.API, listed.api()), listed.names());
        });
    }

    @Override
    public Job<ProbeRun> probe(ProbePlan plan, Feed feed, Consumer<ProbeStep> onStep) {
        IdMapper ids = new IdMapper();
        AtomicBoolean stop = new AtomicBoolean();
        return new Job<>(
                client.async(() -> follow(
                                "probes",
                                JobsV1.Probe.from(plan),
                                stop,
                                progress -> progress.steps()
                                        .forEach(step -> step.toModel(ids).ifPresent(onStep)))
                        .probe()
                        .orElseThrow()
                        .toModel(ids)),
                () -> stop.set(true));
    }

    @Override
    public String curl(Target target, ProbeSpec spec, ProbeResult result) {
        return local.curl(target, spec, result);
    }

    @Override
    public Job<Capacity> sweep(
            SweepPlan plan, Feed feed, Optional<Set<String>> engines, Consumer<SweepProgress> onProgress) {
        AtomicBoolean stop = new AtomicBoolean();
        AtomicReference<Capacity> latest = new AtomicReference<>();
        return new Job<>(
                client.async(() -> {
                    follow("sweeps", SweepPlanV1.from(plan, engines.orElse(Set.of())), stop, progress -> {
                        JobsV1.SweepState state = progress.sweep().orElse(null);
                        if (state != null && !state.sweep().isEmpty()) {
                            latest.set(capacity(state));
                        }
                        if (state != null && !progress.done()) {
                            onProgress.accept(new SweepProgress(
                                    requireNonNull(latest.get()), state.activity(), state.share(), state.measuring()));
                        }
                    });
                    return requireNonNull(latest.get());
                }),
                () -> stop.set(true));
    }

    @Override
    public Capacity judge(SweepRun run) {
        return local.judge(run);
    }

    @Override
    public Capacity judgeAgain(SweepRun run, SweepTerms terms) {
        return local.judgeAgain(run, terms);
    }

    @Override
    public String json(Capacity run) {
        return local.json(run);
    }

    @Override
    public CompletableFuture<List<Capacity>> savedSweeps(
            Path folder, Predicate<Path> wanted, Consumer<String> onUnreadable) {
        return local.savedSweeps(folder, wanted, onUnreadable);
    }

    @Override
    public CompletableFuture<Capacity> save(Capacity run, Path folder) {
        return local.save(run, folder);
    }

    private interface Follower {
        void accept(JobsV1.Progress progress) throws IOException;
    }

    /** Starts the job, and asks about it until it is done. The service ends one that nobody asks about. */
    private JobsV1.Progress follow(String path, Record plan, AtomicBoolean stop, Follower follower)
            throws IOException, InterruptedException {
        String job = "jobs/"
                + ServiceClient.segment(
                        client.post(path, plan, JobsV1.Started.class).job());
        for (int steps = 0, sweep = 0; ; ) {
            JobsV1.Progress progress = client.parse(
                    client.lines(client.call(
                                    job,
                                    Optional.of(new JobsV1.Poll(steps, sweep, stop.get())),
                                    ServiceClient.USUAL_TIMEOUT))
                            .get(0),
                    JobsV1.Progress.class);
            steps += progress.steps().size();
            sweep = progress.sweep().map(JobsV1.SweepState::edition).orElse(0);
            follower.accept(progress);
            if (progress.error().isPresent()) {
                throw new IOException(progress.error().get());
            }
            if (progress.done()) {
                return progress;
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private Capacity capacity(JobsV1.SweepState state) throws IOException {
        return local.judge(SweepFile.parse(state.sweep(), "the service's answer"));
    }
}
