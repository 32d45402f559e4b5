package dev.kvetch.probe;

import dev.kvetch.config.site.ProbePlan;
import dev.kvetch.model.result.Chunk;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.ProbeStep;
import dev.kvetch.net.Http;
import dev.kvetch.net.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one plan of probes, single or paired. */
public final class Experiment {
    private static final Logger LOG = LoggerFactory.getLogger(Experiment.class);

    private static final int SHORT_PROMPT_TOKENS = 32;

    private final ProbePlan plan;
    private final Prober subject;
    private final Prober other;
    private final Consumer<ProbeStep> onStep;
    private final AtomicInteger sent = new AtomicInteger();

    /** The listener is called on the probes' threads, and must be quick. */
    public Experiment(Http http, ProbePlan plan, Consumer<ProbeStep> onStep) {
        this.plan = plan;
        this.subject = new Prober(http, plan.subject());
        this.other = plan.pairing().needsSecondTarget()
                ? new Prober(http, plan.other().orElseThrow())
                : subject;
        this.onStep = onStep;
    }

    /** Blocks until every request has ended. */
    public List<ProbeRun.Side> run() {
        try {
            ProbeSpec spec = subject.resolve(plan.spec());
            LOG.debug(
                    "Probing {} through the {} API, with model \"{}\"",
                    plan.subject().name(),
                    spec.api().id(),
                    spec.model());
            return switch (plan.pairing()) {
                case NONE ->
                    List.of(side(
                            ProbeRun.Role.SINGLE,
                            spec,
                            ConcurrentRequests.fire(
                                    plan.count(),
                                    plan.concurrency(),
                                    subject::stopped,
                                    index -> fire(ProbeRun.Role.SINGLE, spec, chunk -> {}))));
                case GATEWAY -> inTurns(spec);
                case PEER -> sideBySide(spec);
                case CACHE -> coldAndWarm(spec);
                case FREEZE -> besideHugePrompt(spec);
            };

        } finally {
            stop();
        }
    }

    public void stop() {
        subject.close();
        other.close();
    }

    /** Turn by turn, so that a change in the traffic meanwhile hits both sides alike. */
    private List<ProbeRun.Side> inTurns(ProbeSpec spec) {
        // A gateway may know the model by another name than its replica does.
        ProbeSpec theirs = forOther(spec);
        List<ProbeResult> first = new ArrayList<>();
        List<ProbeResult> second = new ArrayList<>();
        while (goesOn(first, second)) {
            first.add(fire(ProbeRun.Role.GATEWAY, spec, chunk -> {}));
            second.add(fire(ProbeRun.Role.REPLICA, theirs, chunk -> {}));
        }
        return List.of(side(ProbeRun.Role.GATEWAY, spec, first), otherSide(ProbeRun.Role.REPLICA, theirs, second));
    }

    /** At the same moments, and without waiting for each other, since the suspect's queue may be a minute long. */
    private List<ProbeRun.Side> sideBySide(ProbeSpec spec) {
        ProbeSpec theirs = forOther(spec);
        BiFunction<ProbeRun.Role, ProbeSpec, List<ProbeResult>> spaced = (role, request) ->
                ConcurrentRequests.fire(plan.count(), ProbePlan.MOST_SIDE_BY_SIDE, prober(role)::stopped, index -> {
                    Pause.seconds(index < ProbePlan.MOST_SIDE_BY_SIDE ? 0.4 * index : 0, prober(role)::stopped);
                    return fire(role, request, chunk -> {});
                });
        CompletableFuture<List<ProbeResult>> suspect = CompletableFuture.supplyAsync(
                () -> spaced.apply(ProbeRun.Role.SUSPECT, spec), ConcurrentRequests::onNewThread);
        ProbeRun.Side peer = otherSide(ProbeRun.Role.PEER, theirs, spaced.apply(ProbeRun.Role.PEER, theirs));
        return List.of(side(ProbeRun.Role.SUSPECT, spec, suspect.join()), peer);
    }

    private ProbeRun.Side otherSide(ProbeRun.Role role, ProbeSpec spec, List<ProbeResult> results) {
        return new ProbeRun.Side(
                role,
                plan.other().orElseThrow().name(),
                plan.other().orElseThrow().server().base().toString(),
                spec,
                List.copyOf(results));
    }

    private ProbeSpec forOther(ProbeSpec spec) {
        try {
            Prober.Listing listing = other.list(plan.spec().api(), spec.timeout());
            return listing.models().isEmpty() || listing.models().contains(spec.model())
                    ? spec
                    : spec.withModel(listing.api(), listing.models().get(0));
        } catch (ProblemException unlisted) {
            return spec;
        }
    }

    private List<ProbeRun.Side> coldAndWarm(ProbeSpec spec) {
        // Otherwise the first cold request alone would pay for connecting, or for loading the model.
        subject.fire(spec.withPrompt("", 1).withMaxTokens(2), chunk -> {});
        List<ProbeResult> cold = new ArrayList<>();
        List<ProbeResult> warm = new ArrayList<>();
        while (goesOn(cold, warm)) {
            ProbeResult first = fire(ProbeRun.Role.COLD, spec, chunk -> {});
            cold.add(first);
            warm.add(fire(ProbeRun.Role.WARM, spec, first.seed(), chunk -> {}));
        }
        return List.of(side(ProbeRun.Role.WARM, spec, warm), side(ProbeRun.Role.COLD, spec, cold));
    }

    private List<ProbeRun.Side> besideHugePrompt(ProbeSpec spec) {
        ProbeSpec small = spec.withPrompt("", SHORT_PROMPT_TOKENS);
        ProbeSpec huge = spec.withMaxTokens(2);
        List<ProbeResult> alone = streams(ProbeRun.Role.ALONE, small, new CountDownLatch(0));
        if (!alone.stream().allMatch(ProbeResult::ok)) {
            return List.of(side(ProbeRun.Role.ALONE, small, alone));
        }
        CountDownLatch decoding = new CountDownLatch(plan.count());
        CompletableFuture<List<ProbeResult>> beside = CompletableFuture.supplyAsync(
                () -> streams(ProbeRun.Role.BESIDE, small, decoding), ConcurrentRequests::onNewThread);
        // With too few places for all the streams, the last begins only as the first ends, so half will do.
        while (decoding.getCount() > plan.count() / 2 && !beside.isDone()) {
            Pause.seconds(0.002, () -> false);
        }
        Pause.seconds(Math.min(0.5, 5 * Measure.TPOT.over(alone).median()), subject::stopped);
        ProbeResult prefill = fire(ProbeRun.Role.HUGE_PROMPT, huge, chunk -> {});
        return List.of(
                side(ProbeRun.Role.BESIDE, small, beside.join()),
                side(ProbeRun.Role.ALONE, small, alone),
                side(ProbeRun.Role.HUGE_PROMPT, huge, List.of(prefill)));
    }

    private List<ProbeResult> streams(ProbeRun.Role role, ProbeSpec spec, CountDownLatch decoding) {
        return ConcurrentRequests.fire(plan.count(), plan.count(), subject::stopped, index -> {
            AtomicBoolean first = new AtomicBoolean(true);
            return fire(role, spec, chunk -> {
                if (first.getAndSet(false)) {
                    decoding.countDown();
                }
            });
        });
    }

    /** A failure settles the matter, and each further time-out would keep the operator waiting. */
    private boolean goesOn(List<ProbeResult> first, List<ProbeResult> second) {
        return first.size() < plan.count()
                && Stream.concat(first.stream(), second.stream()).allMatch(ProbeResult::ok);
    }

    private ProbeResult fire(ProbeRun.Role role, ProbeSpec spec, Consumer<Chunk> listener) {
        return fire(role, spec, ThreadLocalRandom.current().nextLong(), listener);
    }

    private ProbeResult fire(ProbeRun.Role role, ProbeSpec spec, long seed, Consumer<Chunk> listener) {
        int request = sent.getAndIncrement();
        onStep.accept(new ProbeStep.Sent(request, role, System.currentTimeMillis()));
        ProbeResult result = prober(role)
                .fire(
                        spec,
                        seed,
                        OptionalLong.empty(),
                        listener.andThen(chunk -> onStep.accept(new ProbeStep.Output(request, chunk))));
        onStep.accept(new ProbeStep.Ended(request, result));
        return result;
    }

    private Prober prober(ProbeRun.Role role) {
        return role == ProbeRun.Role.PEER || role == ProbeRun.Role.REPLICA ? other : subject;
    }

    private ProbeRun.Side side(ProbeRun.Role role, ProbeSpec spec, List<ProbeResult> results) {
        return new ProbeRun.Side(
                role, plan.subject().name(), plan.subject().server().base().toString(), spec, List.copyOf(results));
    }
}
