package dev.kvetch.storage.format;

import static dev.kvetch.storage.format.FormatJson.each;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepStep;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** One step of a saved sweep. */
record SweepStepV1(
        @JsonProperty("load") double load,
        @JsonProperty("t") long started,
        @JsonProperty("seconds") double seconds,
        @JsonProperty("requests") int requests,
        @JsonProperty("failed") int failed,
        @JsonProperty("good") double good,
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
        @JsonProperty("zone") String zone,
        @JsonProperty("doubt_ids") List<String> doubtIds,
        @JsonProperty("lengths") Optional<LengthsV1> lengths,
        @JsonProperty("each_request") List<SweepRequestV1> eachRequest) {
    static SweepStepV1 from(SweepStep step, Capacity capacity) {
        return new SweepStepV1(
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
                capacity.zone(step).id(),
                each(step.doubts(), SweepStep.Doubt::id),
                Optional.of(LengthsV1.from(Delivered.of(step.each()))),
                each(step.each(), SweepRequestV1::from));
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
                IntStream.range(0, doubts.size()).mapToObj(this::doubt).toList(),
                each(eachRequest, SweepRequestV1::toModel));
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
            @JsonProperty("gpus") double gpus,
            @JsonProperty("waited_at_peak") double waitedAtPeak) {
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
                    engine.gpus(),
                    engine.waitedAtPeak());
        }

        SweepStep.Engine toModel() {
            return new SweepStep.Engine(
                    running,
                    peakRunning,
                    waiting,
                    waitedAtPeak,
                    peakKvUsage,
                    preemptions,
                    prefixHitRate,
                    ttft,
                    gpuBandwidth,
                    gpus);
        }
    }

    record LengthsV1(
            @JsonProperty("prompt_asked") double promptAsked,
            @JsonProperty("prompt") double prompt,
            @JsonProperty("output_asked") double outputAsked,
            @JsonProperty("output") double output) {
        static LengthsV1 from(Delivered means) {
            return new LengthsV1(means.promptAsked(), means.prompt(), means.outputAsked(), means.output());
        }
    }

    /** A run that was saved without ids has only the doubts' texts. Without its figures, a text serves as an id. */
    private SweepStep.Doubt doubt(int index) {
        String text = doubts.get(index);
        if (doubtIds.size() == doubts.size()) {
            return new SweepStep.Doubt(doubtIds.get(index), text);
        }
        if (text.equals("the engine restarted")) {
            return new SweepStep.Doubt(SweepStep.Doubt.RESTART, text);
        }
        boolean gone = text.startsWith("the engine stopped answering")
                || text.toLowerCase(Locale.ROOT).contains("connection refused");
        return new SweepStep.Doubt(gone ? SweepStep.Doubt.NO_ANSWER : text.replaceAll("[\\d.,]+", ""), text);
    }
}
