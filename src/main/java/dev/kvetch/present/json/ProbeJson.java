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
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code kvetch probe --json} prints. It holds no prompt and no answer. Its numbers are {@link Json#number}'s. */
public final class ProbeJson {
    /** A pair's {@code summary} is that of its first side, since figures over both would mean nothing. */
    record Run(
            @JsonProperty("requests") List<Request> requests,
            @JsonProperty("summary") Summary summary,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("pair")
            Optional<Finding> pair) {}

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
                    named ? Optional.of(id(side)) : Optional.empty(),
                    Optional.of(side.target()).filter(target -> named));
        }
    }

    record Figures(
            @JsonProperty("count") int count,
            @JsonProperty("mean") JsonNode mean,
            @JsonProperty("p50") JsonNode p50,
            @JsonProperty("p95") JsonNode p95,
            @JsonProperty("p99") JsonNode p99,
            @JsonProperty("max") JsonNode max) {
        static Figures of(Exact values) {
            return new Figures(
                    values.count(),
                    Json.number(values.mean()),
                    Json.number(values.median()),
                    Json.number(values.at(0.95)),
                    Json.number(values.at(0.99)),
                    Json.number(values.max()));
        }
    }

    record Request(
            @JsonProperty("ok") boolean ok,

            @JsonInclude(JsonInclude.Include.NON_ABSENT) @JsonProperty("error")
            Optional<String> error,

            @JsonProperty("t") long sent,
            @JsonProperty("model") String model,
            @JsonProperty("ttft") JsonNode ttft,
            @JsonProperty("ttft_answer") JsonNode ttftAnswer,
            @JsonProperty("e2e") JsonNode e2e,
            @JsonProperty("tpot") JsonNode tpot,
            @JsonProperty("longest_gap") JsonNode longestGap,
            @JsonProperty("jitter") JsonNode jitter,
            @JsonProperty("itl") Figures itl,
            @JsonProperty("gaps") List<JsonNode> gaps,
            @JsonProperty("waterfall") Map<String, JsonNode> waterfall,
            @JsonProperty("output_tokens") int outputTokens,
            @JsonProperty("counted") String counted,
            @JsonProperty("chunks") int chunks,
            @JsonProperty("prompt_tokens") OptionalInt promptTokens,
            @JsonProperty("finish_reason") Optional<String> finishReason,
            @JsonProperty("warnings") List<String> warnings,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonProperty("side")
            String side) {
        static Request of(ProbeResult result, ProbeRun.Side side) {
            Map<String, JsonNode> waterfall = new LinkedHashMap<>();
            result.stages().forEach(stage -> waterfall.put(stage.id(), Json.number(stage.seconds())));
            Exact gaps = Exact.of(Measure.ITL.of(result));
            return new Request(
                    result.ok(),
                    result.error().map(RequestFailure::message),
                    result.sent(),
                    result.model(),
                    Json.number(result.ttft()),
                    Json.number(result.ttftAnswer()),
                    Json.number(result.e2e()),
                    Json.number(result.tpot()),
                    Json.number(result.longestGap()),
                    Json.number(gaps.deviation()),
                    Figures.of(gaps),
                    result.gaps().stream().map(Json::number).toList(),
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

    private ProbeJson() {}

    public static JsonNode of(ProbeRun run) {
        List<Request> requests = run.sides().stream()
                .flatMap(side -> side.results().stream().map(result -> Request.of(result, side)))
                .toList();
        Optional<Finding> pair = Optional.of(run.finding())
                .filter(finding -> finding.pairing() != Pairing.NONE)
                .map(finding -> Finding.of(
                        finding,
                        run.sides().stream().map(side -> Summary.of(side, true)).toList()));
        return JsonMapper.shared()
                .valueToTree(new Run(requests, Summary.of(run.sides().get(0), false), pair));
    }

    private static String id(ProbeRun.Side side) {
        return side.role() == ProbeRun.Role.SINGLE ? "" : side.role().id();
    }
}
