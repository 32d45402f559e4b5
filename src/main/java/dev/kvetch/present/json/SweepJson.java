package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.result.Bottleneck;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** What {@code kvetch sweep --json} prints. {@code kvetch compare} reads it as a saved sweep, so it must stay one. */
public record SweepJson(
        @JsonProperty("kind") String kind,
        @JsonProperty("version") int version,
        @JsonProperty("t") long time,
        @JsonProperty("target") String target,
        @JsonProperty("model") String model,
        @JsonProperty("by") String by,
        @JsonProperty("workload") String workload,
        @JsonProperty("slo") SloJson slo,
        @JsonProperty("gpu_price") double gpuPrice,
        @JsonProperty("gpus") double gpus,
        @JsonProperty("summary") String summary,
        @JsonProperty("inconclusive") boolean inconclusive,
        @JsonProperty("doubts") List<String> doubts,
        @JsonProperty("capacity") Optional<Best> capacity,
        @JsonProperty("knee") double knee,
        @JsonProperty("limit") Limit limit,
        @JsonProperty("ending") String ending,
        @JsonProperty("run_doubts") List<String> runDoubts,
        @JsonProperty("remedies") Map<String, String> remedies,
        @JsonProperty("steps") List<Step> steps) {
    record SloJson(
            @JsonProperty("id") String id,
            @JsonProperty("name") String name,
            @JsonProperty("limits") List<SloLimit> limits) {}

    /** Its numbers keep their decimal point, unlike the others. */
    record SloLimit(
            @JsonProperty("kpi") String kpi,
            @JsonProperty("percentile") OptionalDouble percentile,
            @JsonProperty("limit") OptionalDouble limit) {}

    record Best(
            @JsonProperty("load") double load,
            @JsonProperty("at_least") boolean atLeast,
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("goodput") double goodput,
            @JsonProperty("output_tokens_per_second") double outputTokensPerSecond,
            @JsonProperty("concurrent_users") double concurrentUsers,
            @JsonProperty("cost_per_million_tokens") double costPerMillionTokens) {
        static Best of(SweepStep best, Capacity capacity) {
            return new Best(
                    best.load(),
                    capacity.atLeast(),
                    best.requestRate(),
                    best.goodput(),
                    best.tokenRate(),
                    best.inFlight(),
                    capacity.costPerMillionTokens(best));
        }
    }

    record Limit(
            @JsonProperty("id") String id,
            @JsonProperty("evidence") String evidence,
            @JsonProperty("remedy") String remedy) {}

    record Step(
            @JsonProperty("load") double load,
            @JsonProperty("t") long time,
            @JsonProperty("seconds") double seconds,
            @JsonProperty("requests") int requests,
            @JsonProperty("failed") int failed,
            @JsonProperty("good") int good,
            @JsonProperty("requests_per_second") double requestsPerSecond,
            @JsonProperty("output_tokens_per_second") double outputTokensPerSecond,
            @JsonProperty("goodput") double goodput,
            @JsonProperty("in_flight") double inFlight,
            @JsonProperty("ttft") Figures ttft,
            @JsonProperty("tpot") Figures tpot,
            @JsonProperty("itl") Figures itl,
            @JsonProperty("e2e") Figures e2e,
            @JsonProperty("engine") EngineJson engine,
            @JsonProperty("inside_slo") boolean insideSlo,
            @JsonProperty("breaches") List<String> breaches,
            @JsonProperty("overloaded") boolean overloaded,
            @JsonProperty("doubts") List<String> doubts,
            @JsonProperty("zone") String zone) {
        static Step of(SweepStep step, Capacity capacity) {
            return new Step(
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
                    Figures.of(step.of(Measure.TTFT)),
                    Figures.of(step.of(Measure.TPOT)),
                    Figures.of(step.of(Measure.ITL)),
                    Figures.of(step.of(Measure.E2E)),
                    EngineJson.of(step.engine()),
                    step.insideSlo(),
                    step.breaches(),
                    step.overloaded(),
                    Json.each(step.doubts(), SweepStep.Doubt::text),
                    capacity.zone(step).id());
        }
    }

    record Figures(
            @JsonProperty("mean") double mean,
            @JsonProperty("p50") double p50,
            @JsonProperty("p95") double p95,
            @JsonProperty("p99") double p99) {
        static Figures of(SweepStep.Figures its) {
            return new Figures(its.mean(), its.p50(), its.p95(), its.p99());
        }
    }

    record EngineJson(
            @JsonProperty("running") double running,
            @JsonProperty("peak_running") double peakRunning,
            @JsonProperty("waiting") double waiting,
            @JsonProperty("peak_kv_usage") double peakKvUsage,
            @JsonProperty("preemptions") double preemptions,
            @JsonProperty("prefix_hit_rate") double prefixHitRate,
            @JsonProperty("ttft") double ttft,
            @JsonProperty("gpu_bandwidth") double gpuBandwidth,
            @JsonProperty("gpus") double gpus) {
        static EngineJson of(SweepStep.Engine its) {
            return new EngineJson(
                    its.running(),
                    its.peakRunning(),
                    its.waiting(),
                    its.peakKvUsage(),
                    its.preemptions(),
                    its.hitRate(),
                    its.ttft(),
                    its.bandwidth(),
                    its.gpus());
        }
    }

    public static SweepJson of(Capacity capacity) {
        SweepRun run = capacity.run();
        Bottleneck limit = capacity.limit();
        Map<String, String> remedies = new LinkedHashMap<>();
        new TreeMap<>(run.remedies()).forEach((cause, remedy) -> remedies.put(cause.id(), remedy));
        List<SloLimit> limits = Json.each(
                SweepRun.limitsOf(run.slo()),
                one -> new SloLimit(
                        one.kpi().id(), OptionalDouble.of(one.percentile()), OptionalDouble.of(one.first())));
        return new SweepJson(
                "sweep",
                1,
                run.started(),
                run.target(),
                run.model(),
                run.kind().id(),
                run.workload(),
                new SloJson(run.slo().id(), run.slo().name(), limits),
                run.gpuPrice().orElse(Double.NaN),
                run.gpus().orElse(Double.NaN),
                capacity.headline(),
                !capacity.conclusive(),
                capacity.doubts(),
                capacity.best().map(best -> Best.of(best, capacity)),
                capacity.knee().orElse(Double.NaN),
                new Limit(limit.kind().id(), limit.evidence(), limit.remedy()),
                run.ending(),
                run.doubts(),
                remedies,
                Json.each(run.steps(), step -> Step.of(step, capacity)));
    }
}
