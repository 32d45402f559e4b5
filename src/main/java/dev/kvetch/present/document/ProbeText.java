package dev.kvetch.present.document;

import static java.util.stream.Collectors.joining;

import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Pairing;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.model.result.ProbeRun;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** A run of probes for a terminal. */
public final class ProbeText {
    private static final int GAPS_SHOWN = 128;
    private static final int ROWS_SHOWN = 40;

    private ProbeText() {}

    public static String of(ProbeRun run) {
        List<ProbeResult> results = run.results();
        List<String> blocks = new ArrayList<>(List.of(requests(run)));
        if (results.size() == 1) {
            blocks.add(detail(results.get(0)));
        } else if (results.stream().anyMatch(ProbeResult::ok)) {
            blocks.add(summary(run));
        }
        results.stream()
                .flatMap(result -> result.warnings().stream())
                .distinct()
                .forEach(warning -> blocks.add("Note: " + ProbeResult.explain(warning)));
        results.stream()
                .flatMap(result -> result.error().stream())
                .distinct()
                .skip(1)
                .limit(5)
                .forEach(error -> blocks.add("Failed: " + error.message()));
        if (run.finding().pairing() != Pairing.NONE) {
            blocks.add(run.finding().outcome() + "  " + run.finding().text());
        }
        blocks.removeIf(String::isEmpty);
        return String.join("\n\n", blocks);
    }

    /** A dash for what was not measured. */
    public static String time(double seconds) {
        return Double.isFinite(seconds) ? Unit.SECONDS.format(seconds) : "–";
    }

    public static String time(OptionalDouble seconds) {
        return time(seconds.orElse(Double.NaN));
    }

    private static String requests(ProbeRun run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("#", "RESULT", "TTFT", "TPOT", "LONGEST GAP", "E2E", "PROMPT", "OUTPUT"));
        for (ProbeRun.Side side : run.sides()) {
            for (int i = 0; i < Math.min(ROWS_SHOWN, side.results().size()); i++) {
                ProbeResult result = side.results().get(i);
                String prompt = result.promptTokens().isPresent()
                        ? result.promptTokens().getAsInt() + " tok"
                        : "–";
                rows.add(List.of(
                        (side.label() + " " + (i + 1)).strip(),
                        outcome(result),
                        time(result.ttft()),
                        time(result.tpot()),
                        time(result.longestGap()),
                        time(result.e2e()),
                        prompt,
                        result.tokens() + (result.outputTokens().isPresent() ? " tok" : " chunks")));
            }
        }
        return Table.of(rows, 2)
                + (rows.size() <= run.results().size()
                        ? "\n… (--json has all " + run.results().size() + ")"
                        : "");
    }

    private static String outcome(ProbeResult result) {
        if (result.ok()) {
            return "ok"
                    + result.finishReason().map(reason -> " (" + reason + ")").orElse("");
        }
        return result.stopped() ? "stopped" : "FAILED";
    }

    private static String detail(ProbeResult result) {
        List<String> lines = new ArrayList<>();
        lines.add(result.stages().stream()
                .filter(stage -> !Double.isNaN(stage.seconds()))
                .map(stage -> stage.label() + " " + time(stage.seconds()))
                .collect(joining(", ")));
        if (result.ttftAnswer().isPresent() && !result.ttftAnswer().equals(result.ttft())) {
            lines.add("The answer itself began after " + time(result.ttftAnswer()) + ".");
        }
        List<Double> gaps = result.gaps();
        if (!gaps.isEmpty()) {
            Exact all = Exact.of(Measure.ITL.of(result));
            lines.add("Gaps between chunks: p50 " + time(all.median()) + ", p95 " + time(all.at(0.95)) + ", p99 "
                    + time(all.at(0.99)) + ", jitter " + time(all.deviation()));
            lines.add("Gaps in ms: "
                    + gaps.stream()
                            .limit(GAPS_SHOWN)
                            .map(gap -> Unit.COUNT.format(gap * 1000))
                            .collect(joining(" "))
                    + (gaps.size() > GAPS_SHOWN ? " … (--json has all " + gaps.size() + ")" : ""));
        }
        return String.join("\n", lines).strip();
    }

    private static String summary(ProbeRun run) {
        List<List<String>> rows = new ArrayList<>();
        for (ProbeRun.Side side : run.sides()) {
            rows.add(List.of(
                    (side.label().isEmpty() ? "" : side.label() + ": ")
                            + (side.results().size() - side.failed()) + " of "
                            + side.results().size() + " ok",
                    "mean",
                    "p50",
                    "p95",
                    "max"));
            for (Measure measure : Measure.values()) {
                Exact values = side.over(measure);
                if (values.count() > 0) {
                    rows.add(List.of(
                            "  " + measure.label(),
                            time(values.mean()),
                            time(values.median()),
                            time(values.at(0.95)),
                            time(values.max())));
                }
            }
        }
        return Table.of(rows, 1);
    }
}
