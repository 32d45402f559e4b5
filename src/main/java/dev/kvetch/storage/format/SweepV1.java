package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/**
 * A saved sweep. It also reads what {@code kvetch sweep --json} prints. The fields from {@code summary} to {@code limit}
 * and each step's {@code zone} are for scripts: Kvetch works them out anew from the steps.
 */
record SweepV1(
        @JsonProperty("kind") String kind,
        @JsonProperty("version") int version,
        @JsonProperty(value = "t", required = true) long started,
        @JsonProperty("target") String target,
        @JsonProperty("model") String model,
        @JsonProperty("by") String by,
        @JsonProperty("workload") String workload,
        @JsonProperty(value = "slo", required = true) Optional<SloV1> slo,
        @JsonProperty("gpu_price") double gpuPrice,
        @JsonProperty("gpus") double gpus,
        @JsonProperty("summary") String summary,
        @JsonProperty("inconclusive") boolean inconclusive,
        @JsonProperty("doubts") List<String> doubts,
        @JsonProperty("capacity") Optional<CapacityV1> capacity,
        @JsonProperty("knee") double knee,
        @JsonProperty("limit") Optional<BottleneckV1> limit,
        @JsonProperty("ending") String ending,
        @JsonProperty("run_doubts") List<String> runDoubts,
        @JsonProperty("remedies") Map<String, String> remedies,
        @JsonProperty(value = "steps", required = true) List<StepV1> steps) {
    static final int VERSION = 1;

    record SloV1(
            @JsonProperty("id") String id,
            @JsonProperty("name") String name,
            @JsonProperty("limits") List<LimitV1> limits) {}

    /** Its numbers keep their decimal point, unlike the file's others. */
    record LimitV1(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("percentile") OptionalDouble percentile,
            @JsonProperty("limit") OptionalDouble limit) {
        static LimitV1 from(Slo.Limit limit) {
            return new LimitV1(
                    IdTable.KPI.id(limit.kpi()),
                    OptionalDouble.of(limit.percentile()),
                    OptionalDouble.of(limit.first()));
        }

        Slo.Limit toModel() {
            if (!(percentile.orElse(Double.NaN) >= 0 && percentile.orElse(Double.NaN) <= 1)) {
                throw new SweepFile.BadValue("the SLO for " + kpi + " needs a percentile from 0 to 1, such as 0.95");
            }
            return new Slo.Limit(
                    IdTable.KPI.find(kpi).orElseThrow(),
                    percentile.getAsDouble(),
                    limit.orElse(Double.NaN),
                    Double.POSITIVE_INFINITY);
        }
    }

    record CapacityV1(
            @JsonProperty("load") double load,
            @JsonProperty("at_least") boolean atLeast,
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("goodput") double goodput,
            @JsonProperty("output_tokens_per_second") double outputTokensPerSecond,
            @JsonProperty("concurrent_users") double concurrentUsers,
            @JsonProperty("cost_per_million_tokens") double costPerMillionTokens) {
        static CapacityV1 from(SweepStep best, Capacity capacity) {
            return new CapacityV1(
                    best.load(),
                    capacity.atLeast(),
                    best.requestRate(),
                    best.goodput(),
                    best.tokenRate(),
                    best.inFlight(),
                    capacity.costPerMillionTokens(best));
        }
    }

    record BottleneckV1(
            @JsonProperty("id") String id,
            @JsonProperty("evidence") String evidence,
            @JsonProperty("remedy") String remedy) {}

    record StepV1(
            @JsonProperty("load") double load,
            @JsonProperty("t") long started,
            @JsonProperty("seconds") double seconds,
            @JsonProperty("requests") int requests,
            @JsonProperty("failed") int failed,
            @JsonProperty("good") int good,
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("output_tokens_per_second") double outputTokensPerSecond,
            @JsonProperty("goodput") double goodput,
            @JsonProperty("in_flight") double inFlight,
            @JsonProperty("ttft") Optional<FiguresV1> ttft,
            @JsonProperty("tpot") Optional<FiguresV1> tpot,
            @JsonProperty("itl") Optional<FiguresV1> itl,
            @JsonProperty("e2e") Optional<FiguresV1> e2e,
            @JsonProperty("engine") Optional<EngineV1> engine,
            @JsonProperty("inside_slo") boolean insideSlo,
            @JsonProperty("breaches") List<String> breaches,
            @JsonProperty("overloaded") boolean overloaded,
            @JsonProperty("doubts") List<String> doubts,
            @JsonProperty("zone") String zone) {
        static StepV1 from(SweepStep step, Capacity capacity) {
            return new StepV1(
                    step.load(),
                    step.started(),
                    step.seconds(),
                    step.requests(),
                    step.failed(),
                    step.good(),
                    step.requestRate(),
                    step.tokenRate(),
                    step.goodput(),
                    step.inFlight(),
                    FiguresV1.from(step, Measure.TTFT),
                    FiguresV1.from(step, Measure.TPOT),
                    FiguresV1.from(step, Measure.ITL),
                    FiguresV1.from(step, Measure.E2E),
                    Optional.of(EngineV1.from(step.engine())),
                    step.insideSlo(),
                    step.breaches(),
                    step.overloaded(),
                    each(step.doubts(), SweepStep.Doubt::text),
                    capacity.zone(step).id());
        }

        SweepStep toModel() {
            if (Double.isNaN(load)) {
                throw new IllegalArgumentException("a step needs a load");
            }
            return new SweepStep(
                    load,
                    started,
                    seconds,
                    requests,
                    failed,
                    good,
                    requestsPerSecond,
                    outputTokensPerSecond,
                    goodput,
                    inFlight,
                    new EnumMap<>(Map.of(
                            Measure.TTFT,
                            FiguresV1.toModel(ttft),
                            Measure.TPOT,
                            FiguresV1.toModel(tpot),
                            Measure.ITL,
                            FiguresV1.toModel(itl),
                            Measure.E2E,
                            FiguresV1.toModel(e2e))),
                    engine.map(EngineV1::toModel).orElse(SweepStep.Engine.UNKNOWN),
                    breaches,
                    overloaded,
                    // Version 1 keeps only a doubt's text. Without its figures, that serves as its id.
                    each(doubts, text -> new SweepStep.Doubt(text.replaceAll("[\\d.,]+", ""), text)));
        }
    }

    record FiguresV1(
            @JsonProperty("mean") double mean,
            @JsonProperty("p50") double p50,
            @JsonProperty("p95") double p95,
            @JsonProperty("p99") double p99) {
        static Optional<FiguresV1> from(SweepStep step, Measure measure) {
            return Optional.ofNullable(step.latencies().get(measure))
                    .map(its -> new FiguresV1(its.mean(), its.p50(), its.p95(), its.p99()));
        }

        static SweepStep.Figures toModel(Optional<FiguresV1> stored) {
            return stored.map(its -> new SweepStep.Figures(its.mean, its.p50, its.p95, its.p99))
                    .orElse(new SweepStep.Figures(Double.NaN, Double.NaN, Double.NaN, Double.NaN));
        }
    }

    record EngineV1(
            @JsonProperty("running") double running,
            @JsonProperty("peak_running") double peakRunning,
            @JsonProperty("waiting") double waiting,
            @JsonProperty("peak_kv_usage") double peakKvUsage,
            @JsonProperty("preemptions") double preemptions,
            @JsonProperty("prefix_hit_rate") double prefixHitRate,
            @JsonProperty("ttft") double ttft,
            @JsonProperty("gpu_bandwidth") double gpuBandwidth,
            @JsonProperty("gpus") double gpus) {
        static EngineV1 from(SweepStep.Engine engine) {
            return new EngineV1(
                    engine.running(),
                    engine.peakRunning(),
                    engine.waiting(),
                    engine.peakKvUsage(),
                    engine.preemptions(),
                    engine.hitRate(),
                    engine.ttft(),
                    engine.bandwidth(),
                    engine.gpus());
        }

        SweepStep.Engine toModel() {
            return new SweepStep.Engine(
                    running, peakRunning, waiting, peakKvUsage, preemptions, prefixHitRate, ttft, gpuBandwidth, gpus);
        }
    }

    static SweepV1 from(Capacity capacity) {
        SweepRun run = capacity.run();
        Bottleneck limit = capacity.limit();
        // Unlike history, a sweep names a cause by its public id.
        Map<String, String> remedies = new LinkedHashMap<>();
        for (Cause cause : IdTable.CAUSE.values()) {
            Optional.ofNullable(run.remedies().get(cause)).ifPresent(remedy -> remedies.put(cause.id(), remedy));
        }
        return new SweepV1(
                "sweep",
                VERSION,
                run.started(),
                run.target(),
                run.model(),
                IdTable.LOAD.id(run.kind()),
                run.workload(),
                Optional.of(
                        new SloV1(run.slo().id(), run.slo().name(), each(SweepRun.limitsOf(run.slo()), LimitV1::from))),
                run.gpuPrice().orElse(Double.NaN),
                run.gpus().orElse(Double.NaN),
                capacity.headline(),
                !capacity.conclusive(),
                capacity.doubts(),
                capacity.best().map(best -> CapacityV1.from(best, capacity)),
                capacity.knee().orElse(Double.NaN),
                Optional.of(new BottleneckV1(limit.kind().id(), limit.evidence(), limit.remedy())),
                run.ending(),
                run.doubts(),
                remedies,
                each(run.steps(), step -> StepV1.from(step, capacity)));
    }

    SweepRun toModel() {
        Map<Cause, String> advice = new EnumMap<>(Cause.class);
        for (Cause cause : IdTable.CAUSE.values()) {
            Optional.ofNullable(remedies.get(cause.id())).ifPresent(remedy -> advice.put(cause, remedy));
        }
        SloV1 held = slo.orElseThrow();
        return new SweepRun(
                        started,
                        target,
                        model,
                        IdTable.LOAD.find(by).orElseThrow(),
                        workload,
                        new Slo(held.id(), held.name(), each(held.limits(), LimitV1::toModel)),
                        DoubleStream.of(gpuPrice).filter(Double::isFinite).findFirst(),
                        DoubleStream.of(gpus).filter(Double::isFinite).findFirst(),
                        List.of(),
                        Map.of(),
                        "",
                        List.of())
                .with(each(steps, StepV1::toModel), advice, ending, runDoubts);
    }
}
