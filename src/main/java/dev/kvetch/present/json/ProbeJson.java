package dev.kvetch.present.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeFinding;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import dev.kvetch.model.result.RequestFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** What {@code kvetch probe --json} prints. It holds no prompt and no answer. A pair's {@code summary} is that of its first side. */
public record ProbeJson(
        @JsonProperty("requests") List<Request> requests,
        @JsonProperty("summary") Summary summary,

        @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("pair")
        Optional<Finding> pair) {

    record Finding(
            @JsonProperty("t") long time,
            @JsonProperty("kind") String kind,
            @JsonProperty("targets") List<String> targets,
            @JsonProperty("outcome") String outcome,
            @JsonProperty("summary") String summary,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("sides")
            List<Summary> sides) {
        static Finding of(ProbeFinding finding, List<Summary> sides) {
            return new Finding(
                    finding.time(),
                    finding.pairing().id(),
                    finding.targets(),
                    finding.outcome().id(),
                    finding.text(),
                    sides);
        }
    }

    /** It names its side and target only within a pair. */
    @JsonInclude(JsonInclude.Include.NON_ABSENT)
    record Summary(
            @JsonProperty("count") int count,
            @JsonProperty("ok") long ok,
            @JsonProperty("failed") long failed,
            @JsonProperty("ttft") Figures ttft,
            @JsonProperty("tpot") Figures tpot,
            @JsonProperty("itl") Figures itl,
            @JsonProperty("e2e") Figures e2e,
            @JsonProperty("side") Optional<String> side,
            @JsonProperty("target") Optional<String> target) {
        static Summary of(ProbeRun.Side side, boolean named) {
            return new Summary(
                    side.results().size(),
                    side.results().size() - side.failed(),
                    side.failed(),
                    Figures.of(side.over(Measure.TTFT)),
                    Figures.of(side.over(Measure.TPOT)),
                    Figures.of(side.over(Measure.ITL)),
                    Figures.of(side.over(Measure.E2E)),
                    Optional.of(id(side)).filter(id -> named),
                    Optional.of(side.target()).filter(target -> named));
        }
    }

    record Figures(
            @JsonProperty("count") int count,
            @JsonProperty("mean") double mean,
            @JsonProperty("p50") double p50,
            @JsonProperty("p95") double p95,
            @JsonProperty("p99") double p99,
            @JsonProperty("max") double max) {
        static Figures of(Exact values) {
            return new Figures(
                    values.count(), values.mean(), values.median(), values.at(0.95), values.at(0.99), values.max());
        }
    }

    record Request(
            @JsonProperty("ok") boolean ok,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("error")
            Optional<String> error,

            @JsonProperty("t") long sent,
            @JsonProperty("model") String model,
            @JsonProperty("ttft") double ttft,
            @JsonProperty("ttft_answer") double ttftAnswer,
            @JsonProperty("e2e") double e2e,
            @JsonProperty("tpot") double tpot,
            @JsonProperty("longest_gap") double longestGap,
            @JsonProperty("jitter") double jitter,
            @JsonProperty("itl") Figures itl,
            @JsonProperty("gaps") List<Double> gaps,
            @JsonProperty("waterfall") Map<String, Double> waterfall,
            @JsonProperty("output_tokens") int outputTokens,
            @JsonProperty("counted") String counted,
            @JsonProperty("chunks") int chunks,
            @JsonProperty("prompt_tokens") OptionalInt promptTokens,
            @JsonProperty("finish_reason") Optional<String> finishReason,
            @JsonProperty("warnings") List<String> warnings,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("side")
            String side) {
        static Request of(ProbeResult result, ProbeRun.Side side) {
            Map<String, Double> waterfall = new LinkedHashMap<>();
            result.stages().forEach(stage -> waterfall.put(stage.id(), stage.seconds()));
            Exact gaps = Exact.of(Measure.ITL.of(result));
            return new Request(
                    result.ok(),
                    result.error().map(RequestFailure::message),
                    result.sent(),
                    result.model(),
                    result.ttft().orElse(Double.NaN),
                    result.ttftAnswer().orElse(Double.NaN),
                    result.e2e(),
                    result.tpot().orElse(Double.NaN),
                    result.longestGap().orElse(Double.NaN),
                    gaps.deviation(),
                    Figures.of(gaps),
                    result.gaps(),
                    waterfall,
                    result.tokens(),
                    result.outputTokens().isPresent() ? "tokens" : "chunks",
                    result.chunks().size(),
                    result.promptTokens(),
                    result.finishReason(),
                    result.warnings(),
                    id(side));
        }
    }

    public static ProbeJson of(ProbeRun run) {
        List<Request> requests = run.sides().stream()
                .flatMap(side -> side.results().stream().map(result -> Request.of(result, side)))
                .toList();
        Optional<Finding> pair = Optional.of(run.finding())
                .filter(finding -> finding.pairing() != Pairing.NONE)
                .map(finding -> Finding.of(
                        finding,
                        run.sides().stream().map(side -> Summary.of(side, true)).toList()));
        return new ProbeJson(requests, Summary.of(run.sides().get(0), false), pair);
    }

    private static String id(ProbeRun.Side side) {
        return side.role() == ProbeRun.Role.SINGLE ? "" : side.role().id();
    }
}
