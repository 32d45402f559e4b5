package dev.kvetch.ui.screen.probe;

import dev.kvetch.model.kpi.Health;
import dev.kvetch.model.kpi.Kpi;
import dev.kvetch.model.kpi.Slo;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.ProbeResult;
import dev.kvetch.present.document.ProbeText;
import dev.kvetch.ui.widget.Figure;
import dev.kvetch.ui.widget.Ui;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import javafx.scene.layout.StackPane;

/** The figures of some requests: of several, the percentile that the SLO is about. */
final class ProbeFigures extends StackPane {
    private final Figure ttft = Ui.named("probe-ttft", new Figure("TTFT"));
    private final Figure tpot = new Figure("TPOT");
    private final Figure gap = new Figure("Median gap");
    private final Figure longest = new Figure("Longest gap");
    private final Figure jitter = new Figure("Jitter");
    private final Figure e2e = new Figure("E2E");
    private final Figure output = new Figure("Output");

    ProbeFigures() {
        getChildren().add(Ui.columns(7, List.of(ttft, tpot, gap, longest, jitter, e2e, output)));
        setMinHeight(USE_PREF_SIZE);
    }

    /** When none succeeded, it shows the timings as far as they got. */
    void show(List<ProbeResult> all, Slo slo) {
        List<ProbeResult> results = all.stream().anyMatch(ProbeResult::ok)
                ? all.stream().filter(ProbeResult::ok).toList()
                : all;
        boolean buffered = results.stream().anyMatch(ProbeResult::buffered);
        Function<Measure, Exact> of = measure -> Exact.of(results.stream()
                .filter(result -> !result.buffered() || measure == Measure.TTFT || measure == Measure.E2E)
                .flatMapToDouble(measure::of));
        Function<Measure, String> tail =
                measure -> results.size() > 1 && of.apply(measure).count() > 0
                        ? "p50 " + ProbeText.time(of.apply(measure).median())
                        : "";
        ToDoubleFunction<Measure> share =
                measure -> slo.shown(measure.kpi()).map(Slo.Limit::percentile).orElse(0.95);
        ToDoubleFunction<Measure> judged = measure -> of.apply(measure).at(share.applyAsDouble(measure));
        Map.of(Measure.TTFT, ttft, Measure.TPOT, tpot, Measure.E2E, e2e)
                .forEach((measure, figure) -> figure.rename(measure.label()
                        + (results.size() > 1
                                ? " "
                                        + slo.shown(measure.kpi())
                                                .map(Slo.Limit::percentileLabel)
                                                .orElse("p95")
                                : "")));
        Exact answer = Exact.of(results.stream().flatMapToDouble(result -> result.ttftAnswer().stream()));
        Exact gaps = of.apply(Measure.ITL);
        String noGaps = buffered ? "buffered" : "";
        Function<String, String> paced = text -> gaps.count() > 0 ? text : noGaps;
        set(
                        ttft,
                        judged.applyAsDouble(Measure.TTFT),
                        slo.shown(Kpi.TTFT),
                        "From sending the request, connecting included, to the first text, reasoning or tool call. Where reasoning comes first, the time to the answer's own first token is shown below.")
                .caption(
                        answer.median() > of.apply(Measure.TTFT).median()
                                ? "answer " + ProbeText.time(answer.at(share.applyAsDouble(Measure.TTFT)))
                                : tail.apply(Measure.TTFT));
        set(
                        tpot,
                        judged.applyAsDouble(Measure.TPOT),
                        slo.shown(Kpi.TPOT),
                        "From the first output to the last, over the tokens after the first.")
                .caption(paced.apply(tail.apply(Measure.TPOT)));
        set(
                        gap,
                        gaps.median(),
                        slo.shown(Kpi.ITL),
                        "The median gap between chunks. This is ITL when each chunk holds one token.")
                .caption(paced.apply("p95 " + ProbeText.time(gaps.at(0.95))));
        set(
                        longest,
                        Exact.of(results.stream()
                                        .filter(result -> !result.buffered())
                                        .flatMapToDouble(result -> result.longestGap().stream()))
                                .max(),
                        slo.shown(Kpi.ITL),
                        "The longest pause in an answer.")
                .caption(paced.apply("p99 " + ProbeText.time(gaps.at(0.99))));
        set(jitter, gaps.deviation(), Optional.empty(), "The standard deviation of the gaps.")
                .caption(paced.apply(""));
        set(
                        e2e,
                        judged.applyAsDouble(Measure.E2E),
                        slo.shown(Kpi.E2E),
                        "From sending the request to the end of the stream.")
                .caption(tail.apply(Measure.E2E));
        String counted =
                results.stream().allMatch(result -> result.outputTokens().isPresent()) ? "tokens" : "chunks";
        String caption = results.isEmpty() ? "" : counted;
        output.show(
                        results.isEmpty()
                                ? "–"
                                : Unit.COUNT.format(Exact.of(results.stream().mapToDouble(ProbeResult::tokens))
                                        .median()),
                        Health.FINE,
                        "Tokens as the server counted them, or chunks when it gave no count. A chunk may hold several tokens.")
                .caption(caption);
    }

    private static Figure set(Figure figure, double seconds, Optional<Slo.Limit> limit, String meaning) {
        return figure.show(
                ProbeText.time(seconds),
                limit.map(found -> found.judge(seconds)).orElse(Health.FINE),
                meaning);
    }
}
