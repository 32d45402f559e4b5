package dev.kvetch.service.server;

import static java.util.Objects.requireNonNullElse;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.site.Target;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.status.ReplicaStatus;
import dev.kvetch.model.text.Text;
import dev.kvetch.runtime.feed.Command;
import dev.kvetch.runtime.feed.Feed;
import dev.kvetch.runtime.feed.Jobs;
import dev.kvetch.runtime.run.Worker;
import dev.kvetch.service.api.JobsV1;
import dev.kvetch.service.api.SweepPlanV1;
import dev.kvetch.service.api.Wire;
import dev.kvetch.storage.format.IdMapper;
import dev.kvetch.storage.format.IdTable;
import dev.kvetch.storage.format.ProbeV1;
import dev.kvetch.storage.format.SweepFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Sends probes and sweeps for consoles, to the service's own targets alone. A job ends when its console stops asking about it. */
final class JobRoutes implements AutoCloseable {
    private static final int MOST_RUNNING = 4;
    /** A sweep's request may hold a file of prompts. */
    private static final int MOST_BYTES = 16 * 1024 * 1024;

    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(15);

    private final Feed feed;
    private final Jobs jobs;
    private final Map<String, Running> byId = new ConcurrentHashMap<>();

    private static final class Running {
        final boolean isSweep;
        /** Those that the console has not yet confirmed. */
        private final List<ProbeStep> steps = new ArrayList<>();

        private int confirmed;
        final IdMapper ids = new IdMapper();
        volatile Runnable stop = () -> {};
        volatile long askedAt = System.nanoTime();
        private Optional<SweepProgress> sweep = Optional.empty();
        private int edition;
        volatile Optional<ProbeV1> probe = Optional.empty();
        volatile Optional<String> error = Optional.empty();
        volatile boolean done;

        Running(boolean isSweep) {
            this.isSweep = isSweep;
        }

        /** It is called between two readings of a probe's clock, so it does no more than keep the step. */
        void add(ProbeStep step) {
            synchronized (steps) {
                steps.add(step);
            }
        }

        private List<ProbeStep> stepsAfter(int had) {
            synchronized (steps) {
                int done = Math.max(0, Math.min(steps.size(), had - confirmed));
                steps.subList(0, done).clear();
                confirmed += done;
                return List.copyOf(steps);
            }
        }

        synchronized void advance(SweepProgress now) {
            edition += sweep.filter(before -> before.capacity().equals(now.capacity()))
                            .isPresent()
                    ? 0
                    : 1;
            sweep = Optional.of(now);
        }

        synchronized JobsV1.Progress since(JobsV1.Poll poll) {
            boolean ended = done;
            return new JobsV1.Progress(
                    stepsAfter(poll.steps()).stream()
                            .map(step -> JobsV1.Step.from(step, ids))
                            .toList(),
                    sweep.map(now -> new JobsV1.SweepState(
                            edition,
                            poll.sweep() == edition ? "" : SweepFile.line(now.capacity()),
                            now.activity(),
                            now.share(),
                            now.measuring())),
                    ended,
                    probe,
                    error);
        }
    }

    JobRoutes(Feed feed, Jobs jobs, Worker timer) {
        this.feed = feed;
        this.jobs = jobs;
        var unused = timer.every(ABANDONED_AFTER, ABANDONED_AFTER.dividedBy(5), this::endAbandoned);
    }

    List<Route> routes() {
        return List.of(
                Route.post("models", Right.SEND_LOAD, call -> models(call.read(JobsV1.ModelsQuestion.class))),
                Route.post("probes", Right.SEND_LOAD, call -> probe(call.read(JobsV1.Probe.class)))
                        .takingUpTo(MOST_BYTES),
                Route.post("sweeps", Right.SEND_LOAD, call -> sweep(call.read(SweepPlanV1.class)))
                        .takingUpTo(MOST_BYTES),
                Route.post(
                        "jobs/*",
                        Right.SEND_LOAD,
                        call -> CompletableFuture.completedFuture(progress(call.id(), call.read(JobsV1.Poll.class)))));
    }

    @Override
    public void close() {
        byId.values().forEach(job -> job.stop.run());
    }

    private CompletableFuture<Route.Reply> models(JobsV1.ModelsQuestion asked) {
        IdMapper ids = new IdMapper();
        return targets()
                .thenCompose(targets -> jobs.models(targets.apply(asked.replica()), ids.get(IdTable.API, asked.api())))
                .thenApply(listed ->
                        Route.Reply.json(new JobsV1.Models(ids.id(IdTable.API, listed.api()), listed.names())));
    }

    private CompletableFuture<Route.Reply> probe(JobsV1.Probe asked) {
        return targets().thenApply(targets -> {
            ProbePlan plan = asked.toModel(targets);
            Running running = new Running(false);
            return start(running, () -> jobs.probe(plan, feed, running::add), run -> {
                running.probe = Optional.of(ProbeV1.withText(run, new IdMapper()));
                if (run.results().stream().noneMatch(ProbeResult::stopped)) {
                    var unused = feed.send(new Command.AddProbe(run));
                }
            });
        });
    }

    private CompletableFuture<Route.Reply> sweep(SweepPlanV1 asked) {
        return targets().thenApply(targets -> {
            SweepPlan plan = asked.toModel(targets);
            Running running = new Running(true);
            return start(
                    running,
                    () -> jobs.sweep(plan, feed, Optional.of(Set.copyOf(asked.engines())), running::advance),
                    capacity -> running.advance(new SweepProgress(capacity, "", 1, false)));
        });
    }

    private synchronized <T> Route.Reply start(Running running, Supplier<Jobs.Job<T>> work, Consumer<T> onResult) {
        List<Running> others = byId.values().stream().filter(job -> !job.done).toList();
        if (running.isSweep && others.stream().anyMatch(job -> job.isSweep)) {
            throw new Refusal(409, "the service is running another console's sweep, and runs one at a time");
        }
        if (others.size() >= MOST_RUNNING) {
            throw new Refusal(409, "the service is running " + MOST_RUNNING + " probes and sweeps already");
        }
        Jobs.Job<T> job = work.get();
        running.stop = job.stop();
        var unused = job.result().whenComplete((result, failure) -> {
            if (failure == null) {
                onResult.accept(result);
            } else {
                running.error = Optional.of(requireNonNullElse(failure.getMessage(), "it failed"));
            }
            running.done = true;
        });
        String id = UUID.randomUUID().toString();
        byId.put(id, running);
        return Route.Reply.json(new JobsV1.Started(id));
    }

    private Route.Reply progress(String id, JobsV1.Poll poll) {
        Running running = byId.get(id);
        if (running == null) {
            throw new Refusal(
                    404,
                    "the service has ended this job, since the console was out of reach or the service was restarted");
        }
        running.askedAt = System.nanoTime();
        if (poll.stop()) {
            running.stop.run();
        }
        return Route.Reply.packed(Wire.packed(running.since(poll)));
    }

    private void endAbandoned() {
        byId.values().removeIf(job -> {
            boolean abandoned = System.nanoTime() - job.askedAt > ABANDONED_AFTER.toNanos();
            if (abandoned) {
                job.stop.run();
            }
            return abandoned;
        });
    }

    /** Finds the server of a replica by the replica's name. */
    private CompletableFuture<Function<String, Target>> targets() {
        return feed.snapshot()
                .thenApply(now -> name -> feed.site()
                        .target(now.replica(name).map(ReplicaStatus::target).orElse(name))
                        .filter(target -> target.address().isPresent()
                                && target.discovery().isEmpty())
                        .map(target -> target.named(name))
                        .orElseThrow(() -> new Refusal(
                                404,
                                "the service watches no server \"" + Text.line(name, 80)
                                        + "\", and sends to no other")));
    }
}
