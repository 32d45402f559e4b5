package dev.kvetch.cli;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.ProbeResult;
import dev.kvetch.model.Unit;
import dev.kvetch.report.Json;
import dev.kvetch.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Probe results as JSON and as text. The summary covers the requests that succeeded. */
final class ProbeOutput {
    private static final int GAPS_SHOWN = 128;

    private record Measure(String id, String title, Function<ProbeResult, DoubleStream> values) {
        List<Double> over(List<ProbeResult> results) {
            return results.stream()
                    .filter(ProbeResult::ok)
                    .flatMapToDouble(values)
                    .boxed()
                    .toList();
        }
    }

    private static final List<Measure> MEASURES = List.of(
            new Measure("ttft", "TTFT", result -> result.ttft().stream()),
            new Measure("tpot", "TPOT", result -> result.tpot().stream()),
            new Measure("itl", "Gaps", result -> result.gaps().stream().mapToDouble(Double::doubleValue)),
            new Measure("e2e", "E2E", result -> DoubleStream.of(result.e2e())));

    private ProbeOutput() {}

    static ObjectNode json(List<ProbeResult> results) {
        long ok = results.stream().filter(ProbeResult::ok).count();
        ObjectNode summary =
                Json.object().put("count", results.size()).put("ok", ok).put("failed", results.size() - ok);
        for (Measure measure : MEASURES) {
            List<Double> values = measure.over(results);
            summary.set(
                    measure.id(),
                    Json.object()
                            .put("count", values.size())
                            .set(
                                    "mean",
                                    Json.number(values.stream()
                                            .mapToDouble(Double::doubleValue)
                                            .average()))
                            .set("p50", Json.number(ProbeResult.percentile(values, 0.5)))
                            .set("p95", Json.number(ProbeResult.percentile(values, 0.95)))
                            .set("p99", Json.number(ProbeResult.percentile(values, 0.99)))
                            .set("max", Json.number(ProbeResult.percentile(values, 1))));
        }
        return Json.object()
                .set("requests", Json.array(results, ProbeOutput::request))
                .set("summary", summary);
    }

    static String text(List<ProbeResult> results) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("#", "RESULT", "TTFT", "TPOT", "LONGEST GAP", "E2E", "PROMPT", "OUTPUT"));
        for (ProbeResult result : results) {
            rows.add(List.of(
                    String.valueOf(rows.size()),
                    result.ok() ? result.finishReason().orElse("ok") : "FAILED",
                    time(result.ttft()),
                    time(result.tpot()),
                    time(result.longestGap()),
                    Unit.SECONDS.format(result.e2e()),
                    result.promptTokens().isPresent() ? result.promptTokens().getAsInt() + " tok" : "–",
                    result.tokens() + (result.outputTokens().isPresent() ? " tok" : " chunks")));
        }
        List<String> blocks = new ArrayList<>(List.of(Table.of(rows, 2)));
        List<Double> gaps = results.get(0).gaps();
        if (results.size() == 1 && !gaps.isEmpty()) {
            blocks.add("Gaps in ms: "
                    + gaps.stream()
                            .limit(GAPS_SHOWN)
                            .map(gap -> Unit.COUNT.format(gap * 1000))
                            .collect(joining(" "))
                    + (gaps.size() > GAPS_SHOWN ? " … (--json has all " + gaps.size() + ")" : ""));
        } else if (results.size() > 1 && results.stream().anyMatch(ProbeResult::ok)) {
            blocks.add(summary(results));
        }
        results.stream()
                .flatMap(result -> result.warnings().stream())
                .distinct()
                .forEach(warning -> blocks.add("Note: " + ProbeResult.explain(warning)));
        results.stream()
                .flatMap(result -> result.error().stream())
                .distinct()
                .skip(1)
                .forEach(error -> blocks.add("Failed: " + error));
        return String.join("\n\n", blocks);
    }

    private static String summary(List<ProbeResult> results) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                results.stream().filter(ProbeResult::ok).count() + " of " + results.size() + " ok",
                "p50",
                "p95",
                "max"));
        for (Measure measure : MEASURES) {
            List<Double> values = measure.over(results);
            if (!values.isEmpty()) {
                rows.add(Stream.concat(
                                Stream.of(measure.title()),
                                Stream.of(0.5, 0.95, 1.0)
                                        .map(quantile -> Unit.SECONDS.format(ProbeResult.percentile(values, quantile))))
                        .toList());
            }
        }
        return Table.of(rows, 1);
    }

    private static ObjectNode request(ProbeResult result) {
        ObjectNode json = Json.object().put("ok", result.ok());
        result.error().ifPresent(error -> json.put("error", error));
        return json.put("t", result.sent())
                .put("model", result.model())
                .set("ttft", Json.number(result.ttft()))
                .set("ttft_answer", Json.number(result.ttftAnswer()))
                .set("e2e", Json.number(result.e2e()))
                .set("tpot", Json.number(result.tpot()))
                .set("longest_gap", Json.number(result.longestGap()))
                .set("gaps", Json.array(result.gaps(), gap -> Json.number(gap.doubleValue())))
                .put("output_tokens", result.tokens())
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

    private static String time(OptionalDouble seconds) {
        return seconds.isPresent() ? Unit.SECONDS.format(seconds.getAsDouble()) : "–";
    }
}
