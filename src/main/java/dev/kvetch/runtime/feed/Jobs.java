package dev.kvetch.runtime.feed;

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
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The requests that an operator sends to targets, beside the scrapes. No method blocks. */
public interface Jobs {
    /** Work under way. Stopping it closes its connections, and its result says how far it got. */
    record Job<T>(CompletableFuture<T> result, Runnable stop) {}

    record Models(ProbeSpec.Api api, List<String> names) {}

    /** Scrapes the target once. */
    CompletableFuture<Inspection> inspect(Target target);

    /** Asks a Prometheus or another means of discovery once for the names of its targets. */
    CompletableFuture<List<String>> find(Target discovery);

    CompletableFuture<Models> models(Target target, ProbeSpec.Api api);

    /**
     * The load that the probes bring is not taken for an overload.
     *
     * @param feed watches the servers that are probed
     * @param onStep is called on the probes' threads
     */
    Job<ProbeRun> probe(ProbePlan plan, Feed feed, Consumer<ProbeStep> onStep);

    /** A shell command that sends the same request as the probe did. */
    String curl(Target target, ProbeSpec spec, ProbeResult result);

    /**
     * The incidents that the sweep brings about say so, and raise no alert.
     *
     * @param feed watches the engines under load
     * @param engines their names; empty for all that the feed watches
     * @param onProgress is called on the sweep's thread
     */
    Job<Capacity> sweep(SweepPlan plan, Feed feed, Optional<Set<String>> engines, Consumer<SweepProgress> onProgress);

    /** What the steps of a sweep show. */
    Capacity judge(SweepRun run);

    /**
     * The same measurements under other terms. No load is sent.
     *
     * @throws ConfigException when the run does not hold what a limit needs
     */
    Capacity judgeAgain(SweepRun run, SweepTerms terms);

    /** As it is saved. */
    String json(Capacity run);

    /** Newest first, of the files that are {@code wanted}. One that cannot be read is left alone, and its reason is told. */
    CompletableFuture<List<Capacity>> savedSweeps(Path folder, Predicate<Path> wanted, Consumer<String> onUnreadable);

    CompletableFuture<Capacity> save(Capacity run, Path folder);
}
