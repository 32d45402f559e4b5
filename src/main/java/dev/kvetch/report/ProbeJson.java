package dev.kvetch.report;

import dev.kvetch.model.Exact;
import dev.kvetch.model.Measure;
import dev.kvetch.model.Pairing;
import dev.kvetch.model.ProbeFinding;
import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.ProbeRun;
import java.util.Locale;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A run of probes as JSON. It holds no prompt and no answer. */
public final class ProbeJson {
    private ProbeJson() {}

    /** A pair's {@code summary} is that of its first side, since figures over both would mean nothing. */
    public static ObjectNode of(ProbeRun run) {
        ArrayNode requests = Json.object().arrayNode();
        run.sides()
                .forEach(side -> side.results()
                        .forEach(result -> requests.add(
                                side.label().isEmpty()
                                        ? request(result)
                                        : request(result).put("side", id(side)))));
        ObjectNode json = Json.object()
                .set("requests", requests)
                .set("summary", summary(run.sides().get(0)));
        return run.finding().pairing() == Pairing.NONE
                ? json
                : json.set(
                        "pair",
                        finding(run.finding())
                                .set(
                                        "sides",
                                        Json.array(
                                                run.sides(),
                                                side -> summary(side)
                                                        .put("side", id(side))
                                                        .put("target", side.target()))));
    }

    public static ObjectNode finding(ProbeFinding finding) {
        return Json.object()
                .put("t", finding.time())
                .put("kind", finding.pairing().id())
                .set("targets", Json.texts(finding.targets()))
                .put("outcome", finding.outcome().id())
                .put("summary", finding.text());
    }

    private static String id(ProbeRun.Side side) {
        return side.label().toLowerCase(Locale.ROOT).replace(' ', '-');
    }

    private static ObjectNode summary(ProbeRun.Side side) {
        ObjectNode summary = Json.object()
                .put("count", side.results().size())
                .put("ok", side.results().size() - side.failed())
                .put("failed", side.failed());
        for (Measure measure : Measure.values()) {
            summary.set(measure.id(), figures(side.over(measure)));
        }
        return summary;
    }

    private static ObjectNode figures(Exact values) {
        return Json.object()
                .put("count", values.count())
                .set("mean", Json.number(values.mean()))
                .set("p50", Json.number(values.median()))
                .set("p95", Json.number(values.at(0.95)))
                .set("p99", Json.number(values.at(0.99)))
                .set("max", Json.number(values.max()));
    }

    private static ObjectNode request(ProbeResult result) {
        ObjectNode json = Json.object().put("ok", result.ok());
        result.error().ifPresent(error -> json.put("error", error));
        ObjectNode waterfall = Json.object();
        result.stages().forEach(stage -> waterfall.set(stage.id(), Json.number(stage.seconds())));
        Exact gaps = Exact.of(Measure.ITL.of(result));
        return json.put("t", result.sent())
                .put("model", result.model())
                .set("ttft", Json.number(result.ttft()))
                .set("ttft_answer", Json.number(result.ttftAnswer()))
                .set("e2e", Json.number(result.e2e()))
                .set("tpot", Json.number(result.tpot()))
                .set("longest_gap", Json.number(result.longestGap()))
                .set("jitter", Json.number(gaps.deviation()))
                .set("itl", figures(gaps))
                .set("gaps", Json.array(result.gaps(), gap -> Json.number(gap.doubleValue())))
                .set("waterfall", waterfall)
                .put("output_tokens", result.tokens())
                .put("counted", result.outputTokens().isPresent() ? "tokens" : "chunks")
                .put("chunks", result.chunks().size())
                .set(
                        "prompt_tokens",
                        Json.number(
                                result.promptTokens().isPresent()
                                        ? result.promptTokens().getAsInt()
                                        : Double.NaN))
                .put("finish_reason", result.finishReason().orElse(null))
                .set("warnings", Json.texts(result.warnings()));
    }
}
