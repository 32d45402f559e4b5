package dev.kvetch.capacity.sweep;

import dev.kvetch.config.site.SweepPlan;
import dev.kvetch.config.workload.PromptFile;
import dev.kvetch.config.workload.RequestTrace;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeSpec;
import dev.kvetch.model.result.Setup;
import dev.kvetch.model.result.SweepProgress;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.text.Text;
import dev.kvetch.probe.LoadStep;
import dev.kvetch.probe.Pause;
import dev.kvetch.probe.Prober;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Steps the load up until the server is saturated, and then closes in on its knee and on the SLO's edge. */
public final class Sweep {

    /** How long the engine is watched before any load. It holds three scrapes a second apart. */
    private static final double QUIET_SECONDS = 3.2;

    /** After a step, the engine drops what was cut short, and its last scrape comes in. */
    private static final double REST_SECONDS = 1.5;

    /** The mean batch of an idle engine. A canary's one short request does not run for this much of the time. */
    private static final double MOST_IDLE_REQUESTS = 0.7;

    /** Of a lone request's latency. The batch is steady only once the first requests have been replaced. */
    private static final double WARM_UP_FACTOR = 1.5;

    /** Of a step's requests. More load on a server that fails this many would only harm it. */
    private static final double MOST_FAILED_SHARE = 0.2;

    /** Steps outside the SLO that end a sweep at saturation, when the user chose its loads and so wants to see more. */
    private static final int OUTSIDE_CHOSEN_STEPS = 2;

    /** Steps outside the SLO that end a sweep which finds no saturation. Higher loads would be of no use. */
    private static final int FAR_OUTSIDE_STEPS = 3;

    /** The name comes from the server, and is shown and stored. */
    private static final int MOST_MODEL_CHARACTERS = 200;

    private final Supplier<Prober> probers;

    private final SweepPlan plan;
    private final Judge judge;
    private final EngineFrames engineFrames;
    private final Consumer<SweepProgress> listener;
    private final List<SweepStep> steps = new ArrayList<>();
    private final List<String> doubts = new ArrayList<>();
    private Set<String> served = Set.of();
    private volatile boolean stopped;
    private volatile @Nullable Prober prober;

    /** The judgements that steer a sweep. They are made in {@code diagnosis}. */
    public record Judge(
            Function<SweepRun, Capacity> capacity,
            Predicate<SweepStep.Engine> atBatchCap,
            Predicate<SweepStep.Engine> outOfCache) {}

    /** @param listener is called on the sweep's thread */
    public Sweep(
            Supplier<Prober> probers,
            SweepPlan plan,
            EngineFrames engineFrames,
            Judge judge,
            Consumer<SweepProgress> listener) {
        this.probers = probers;

        this.plan = plan;
        this.judge = judge;
        this.engineFrames = engineFrames;
        this.listener = listener;
    }

    /**
     * Blocks until it ends. A run that is stopped keeps the steps that it completed.
     *
     * @param setup is asked once the engines have been watched for a while
     * @throws IOException when a first, lone request fails; no load is then sent
     */
    public Capacity run(Supplier<Setup> setup) throws IOException, InterruptedException {
        SweepRun run = blank(plan.request().model(), Setup.UNKNOWN);
        listener.accept(new SweepProgress(
                soFar(run, ""), "Checking that " + plan.target().name() + " is idle", 0, false));
        long quietFrom = System.currentTimeMillis();
        Prober first = newProber();
        Pause.seconds(QUIET_SECONDS, () -> stopped);
        EngineFrames.Observed idle = engineFrames.between(quietFrom, System.currentTimeMillis());
        // A canary's one short request does not count as traffic.
        if (idle.engine().peakRunning() > 1 || idle.engine().running() > MOST_IDLE_REQUESTS || idle.requests() > 1) {
            doubts.add("the engine had other traffic before the sweep began");
        }
        listener.accept(new SweepProgress(soFar(run, ""), "Trying one request", 0, false));
        ProbeSpec request = first.resolve(plan.request());
        served = namedModels().isEmpty()
                ? Set.of()
                : Set.copyOf(first.list(request.api(), request.timeout()).models());
        LoadStep.PlannedRequest order = requests(request, 0).next();
        ProbeResult lone = first.fire(order.spec(), order.payload(), OptionalLong.empty());
        first.close();
        if (order.failure(lone).isPresent() && !stopped) {
            throw new IOException(plan.target().name() + ": "
                    + order.failure(lone).orElseThrow().message());
        }
        run = blank(request.model(), setup.get());
        Duration warmUp = plan.warmUp().isZero()
                ? Duration.ZERO
                : Collections.max(List.of(
                        plan.warmUp(),
                        Duration.ofMillis(
                                Math.min(plan.length().toMillis(), Math.round(WARM_UP_FACTOR * 1000 * lone.e2e())))));
        String ending = raiseLoad(run, request, warmUp);
        for (int look = 0; look < SweepPlan.REFINING_STEPS && plan.steps().isEmpty() && !stopped; look++) {
            OptionalDouble load = Refinement.next(soFar(run, ""), plan.most());
            if (load.isPresent()) {
                step(run, request, load.getAsDouble(), warmUp);
            }
        }
        if (stopped) {
            doubts.add(0, "the sweep was stopped before its end");
        }
        return soFar(run, stopped ? "It was stopped." : ending);
    }

    public void stop() {
        stopped = true;
        Optional.ofNullable(prober).ifPresent(Prober::close);
    }

    private String raiseLoad(SweepRun run, ProbeSpec request, Duration warmUp) throws InterruptedException {
        for (double load : plan.loads()) {
            SweepStep step = step(run, request, load, warmUp).orElse(null);
            if (step == null) {
                break;
            }
            Capacity capacity = soFar(run, "");
            long outside = steps.stream().filter(one -> !one.insideSlo()).count();
            if (step.engineDied()) {
                return "It ended at " + plan.kind().format(load) + ", where the engine did not stay up.";
            }
            if (step.failed() > MOST_FAILED_SHARE * step.requests()) {
                return "It ended at " + plan.kind().format(load) + ", where "
                        + step.breaches().get(0) + ".";
            }
            boolean saturated = capacity.zone(step) == Capacity.Zone.SATURATED
                    || judge.atBatchCap().test(step.engine())
                    || judge.outOfCache().test(step.engine());
            if ((saturated && outside >= (plan.steps().isEmpty() ? 1 : OUTSIDE_CHOSEN_STEPS))
                    || (outside >= FAR_OUTSIDE_STEPS && plan.steps().isEmpty())) {
                return "It ended at " + plan.kind().format(load) + ", " + (saturated ? "saturated and" : "far")
                        + " outside the SLO.";
            }
        }
        return "It reached its highest step.";
    }

    /** Empty when it was stopped. */
    private Optional<SweepStep> step(SweepRun run, ProbeSpec request, double load, Duration warmUp)
            throws InterruptedException {
        Capacity before = soFar(run, "");
        String title = "Step " + (steps.size() + 1) + ", " + plan.kind().format(load) + ": ";
        double warming = (double) warmUp.toMillis() / warmUp.plus(plan.length()).toMillis();
        LoadStep.Result result = send(request, load, warmUp, share -> {
            boolean measuring = share >= warming && share < 1;
            String otherPhase = share < warming ? "warming up" : "waiting for the last answers";
            listener.accept(
                    new SweepProgress(before, title + (measuring ? "measuring" : otherPhase), share, measuring));
        });
        if (stopped) {
            return Optional.empty();
        }
        Pause.seconds(REST_SECONDS, () -> stopped);
        SweepStep step = new StepJudge(plan, result, judge.outOfCache()).judge(load, engineFrames);
        steps.add(step);
        listener.accept(new SweepProgress(soFar(run, ""), "Step " + steps.size() + " is done", 1, false));
        return Optional.of(step);
    }

    private LoadStep.Result send(ProbeSpec request, double load, Duration warmUp, DoubleConsumer onProgress)
            throws InterruptedException {
        double warming = warmUp.toMillis() / 1000.0;
        IntFunction<LoadStep> from =
                first -> new LoadStep(newProber(), requests(request, first)::next, warmUp, plan.length());
        if (plan.kind() == LoadKind.SPEED && plan.workload() instanceof RequestTrace trace) {
            return from.apply(Arrivals.firstReplayed(trace, load, warming))
                    .offer(Arrivals.replayed(trace, load, warming).iterator(), onProgress);
        }
        return plan.kind() == LoadKind.RATE
                ? from.apply(0)
                        .offer(
                                Arrivals.random(load, warming, plan.length().toMillis() / 1000.0, plan.seed())
                                        .iterator(),
                                onProgress)
                : from.apply(0).hold((int) load, onProgress);
    }

    private WorkloadRequests requests(ProbeSpec request, int first) {
        return new WorkloadRequests(new Scripts(plan.workload(), plan.seed(), first), request, plan.body(), served);
    }

    private List<String> namedModels() {
        return plan.workload() instanceof PromptFile file ? file.models() : List.of();
    }

    /** A batch file names the model of the provider that it was written for, which this server may not have. */
    private String workload(String model) {
        long own = namedModels().stream()
                .filter(named -> served.contains(named) && !named.equals(model))
                .count();
        long unknown = namedModels().stream()
                .filter(named -> !served.contains(named) && !named.equals(model))
                .count();
        String others = own > 0 ? "; the lines name " + Text.count(own, "other model") : "";
        return plan.requests()
                + others
                + (unknown > 0
                        ? "; not sent: the lines' " + Text.count(unknown, "model") + " that the server does not list"
                        : "");
    }

    private Prober newProber() {
        Prober fresh = probers.get();
        prober = fresh;
        if (stopped) {
            fresh.close();
        }
        return fresh;
    }

    private SweepRun blank(String model, Setup setup) {
        return new SweepRun(
                System.currentTimeMillis(),
                plan.target().name(),
                Text.line(model, MOST_MODEL_CHARACTERS),
                plan.kind(),
                workload(model),
                OptionalInt.of(plan.seed()),
                setup,
                plan.terms(),
                List.of(),
                Map.of(),
                "",
                List.of(),
                "");
    }

    private Capacity soFar(SweepRun run, String ending) {
        return judge.capacity().apply(run.with(steps, engineFrames.remedies(), ending, doubts));
    }
}
