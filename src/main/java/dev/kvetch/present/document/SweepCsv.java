package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.model.result.Capacity;
import dev.kvetch.model.result.Delivered;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.SweepRequest;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import java.util.stream.Stream;

/** A sweep for a spreadsheet. */
public final class SweepCsv {
    private SweepCsv() {}

    /** A row for each step, in base units. */
    public static String steps(Capacity capacity) {
        SweepRun run = capacity.run();
        Csv csv = new Csv();
        csv.text(
                "target",
                "model",
                run.kind().id(),
                "zone",
                "inside_slo",
                "requests",
                "failed",
                "good",
                "requests_per_second",
                "goodput",
                "output_tokens_per_second",
                "in_flight",
                "cost_per_million_tokens");
        Stream.of(Measure.values())
                .forEach(measure ->
                        Stream.of("mean", "p50", "p95", "p99").forEach(stat -> csv.text(measure.id() + "_" + stat)));
        csv.text("running", "waiting", "peak_kv_usage", "preemptions", "prefix_hit_rate", "engine_ttft_mean", "doubts")
                .text("prompt_tokens_asked", "prompt_tokens", "output_tokens_asked", "output_tokens")
                .endRow();
        for (SweepStep step : run.steps()) {
            SweepStep.Engine engine = step.engine();
            Delivered lengths = Delivered.of(step.each());
            csv.text(run.target(), run.model())
                    .numbers(step.load())
                    .text(capacity.zone(step).id(), String.valueOf(step.insideSlo()))
                    .numbers(
                            step.requests(),
                            step.failed(),
                            step.good(),
                            step.requestRate(),
                            step.goodput(),
                            step.tokenRate(),
                            step.inFlight(),
                            capacity.costPerMillionTokens(step));
            Stream.of(Measure.values())
                    .map(step::of)
                    .forEach(figures -> csv.numbers(figures.mean(), figures.p50(), figures.p95(), figures.p99()));
            csv.numbers(
                            engine.running(),
                            engine.waiting(),
                            engine.peakKvUsage(),
                            engine.preemptions(),
                            engine.hitRate(),
                            engine.ttft())
                    .text(step.doubts().stream().map(SweepStep.Doubt::text).collect(joining("; ")))
                    .numbers(lengths.promptAsked(), lengths.prompt(), lengths.outputAsked(), lengths.output())
                    .endRow();
        }
        return csv.toString();
    }

    /**
     * A row for each measured request.
     *
     * @throws ConfigException for a run that was saved without them
     */
    public static String requests(SweepRun run) {
        if (!run.steps().stream().allMatch(SweepStep::keepsItsRequests)) {
            throw new ConfigException("this run was saved without its requests, so they cannot be exported");
        }
        Csv csv = new Csv();
        csv.text(
                        run.kind().id(),
                        "t",
                        "source",
                        "session",
                        "turn",
                        "ok",
                        "met_slo",
                        "ttft",
                        "tpot",
                        "e2e",
                        "itl_p50",
                        "itl_p95",
                        "itl_max",
                        "prompt_tokens_asked",
                        "prompt_tokens",
                        "cached_tokens",
                        "output_tokens_asked",
                        "output_tokens",
                        "finish_reason",
                        "error")
                .endRow();
        for (SweepStep step : run.steps()) {
            for (SweepRequest request : step.each()) {
                SweepRequest.Asked asked = request.asked();
                csv.numbers(step.load(), step.started() + Math.rint(1000 * request.due()))
                        .text(asked.source())
                        .numbers(asked.session(), asked.turn())
                        .text(String.valueOf(request.ok()), String.valueOf(request.meets(run.slo())))
                        .numbers(
                                request.ttft(),
                                request.tpot(),
                                request.e2e(),
                                request.gaps().at(0.5),
                                request.gaps().at(0.95),
                                request.gaps().at(1),
                                asked.promptTokens(),
                                request.promptTokens(),
                                request.cachedTokens(),
                                asked.outputTokens(),
                                request.outputTokens())
                        .text(request.finishReason(), request.error())
                        .endRow();
            }
        }
        return csv.toString();
    }
}
