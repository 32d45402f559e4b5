package dev.kvetch.capacity.sweep;

import dev.kvetch.Fixtures;
import dev.kvetch.model.cause.Cause;
import dev.kvetch.model.metric.Exact;
import dev.kvetch.model.result.Gaps;
import dev.kvetch.model.result.LoadKind;
import dev.kvetch.model.result.Measure;
import dev.kvetch.model.result.Setup;
import dev.kvetch.model.result.SweepRequest;
import dev.kvetch.model.result.SweepRun;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.model.result.SweepTerms;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Sweeps made of steps with known figures, judged by the chat SLO. */
public final class Runs {
    private static final double SECONDS = 20;

    private Runs() {}

    public static SweepStep.Engine engine(double running, double peak, double waiting) {
        return new SweepStep.Engine(running, peak, waiting, Double.NaN, 0.3, 0, 0, Double.NaN, Double.NaN, 1);
    }

    /** Its answers have 100 tokens, and TTFTs from 0.9 to 1.1 of the one given. A tenth of their gaps are {@code tail} long, and the others 20 ms. */
    public static SweepStep step(
            double load, double rate, double ttft, double tail, SweepStep.Engine engine, SweepStep.Doubt... doubts) {
        int count = (int) Math.round(rate * SECONDS);
        double[] gaps =
                IntStream.range(0, 100).mapToDouble(i -> i < 10 ? tail : 0.02).toArray();
        double answer = Arrays.stream(gaps).sum();
        List<SweepRequest> each = IntStream.range(0, count)
                .mapToObj(i -> {
                    double first = ttft * (0.9 + 0.2 * i / count);
                    return new SweepRequest(
                            i / rate,
                            new SweepRequest.Asked("=f, line 1", i + 1, 1, 500, 100),
                            first,
                            answer / 100,
                            first + answer,
                            Gaps.of(Arrays.stream(gaps)),
                            505,
                            Double.NaN,
                            100,
                            "length",
                            "");
                })
                .toList();
        Map<Measure, SweepStep.Figures> latencies = new EnumMap<>(Measure.class);
        for (Measure measure : Measure.values()) {
            latencies.put(
                    measure,
                    SweepStep.Figures.of(Exact.of(
                            measure == Measure.ITL
                                    ? Arrays.stream(gaps)
                                    : each.stream().mapToDouble(request -> request.of(measure, 0)))));
        }
        return SloCheck.judged(
                new SweepStep(
                        load,
                        0,
                        SECONDS,
                        count,
                        0,
                        0,
                        rate,
                        100 * rate,
                        0,
                        engine.running() + engine.waiting(),
                        latencies,
                        engine,
                        List.of(),
                        false,
                        List.of(doubts),
                        each),
                Fixtures.SITE.slo());
    }

    public static SweepRun of(LoadKind kind, Map<String, String> facts, SweepStep... steps) {
        return new SweepRun(
                0,
                "gpu:8000",
                "m",
                kind,
                "500 tokens in",
                OptionalInt.of(1),
                new Setup(1, facts),
                SweepTerms.of("ann", Fixtures.SITE.slo(), OptionalDouble.of(2)),
                List.of(steps),
                Map.of(Cause.LOAD, "Raise --max-num-seqs.", Cause.PREFILL_STALL, "Lower --max-num-batched-tokens."),
                "",
                List.of(),
                "");
    }

    public static SweepRun requiring(SweepRun run, double rate) {
        return run.under(
                new SweepTerms(
                        "", "", run.slo(), run.gpuPrice(), OptionalDouble.empty(), OptionalDouble.of(rate), Map.of()),
                run.steps());
    }
}
