package dev.kvetch.capacity.sweep;

import dev.kvetch.model.metric.Signal;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.result.SweepStep;
import dev.kvetch.probe.LoadStep;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Checks that the server did the work that a step's requests asked for. Less work makes it look faster and cheaper. */
final class RequestDoubts {
    /** Of the tokens asked for. Tokenisers differ by less. */
    private static final double LEAST_DELIVERED_SHARE = 0.9;

    /** A chat template's first tokens are the same in every request, so they hit the cache. */
    private static final double TEMPLATE_TOKENS = 48;

    /** Of the prompt. It stands in for the template when the prompts' length is unknown. */
    private static final double USUAL_TEMPLATE_SHARE = 0.1;

    /** Of the prompt tokens. The workload's shared part is only an estimate in tokens. */
    private static final double SPARE_HIT_SHARE = 0.1;

    private RequestDoubts() {}

    static List<SweepStep.Doubt> ofLengths(List<LoadStep.Sample> answered) {
        // With no count from the server, chunks stand in for tokens, and only the finish reason shows an early end.
        List<LoadStep.Sample> outputs = answered.stream()
                .filter(sample -> Double.isFinite(sample.asked().outputTokens()))
                .toList();
        // A later turn's prompt holds the earlier answers, whose length in tokens is only an estimate.
        List<LoadStep.Sample> prompts = answered.stream()
                .filter(sample -> sample.promptTokens() > 0
                        && sample.asked().turn() == 1
                        && Double.isFinite(sample.asked().promptTokens()))
                .toList();
        return Stream.of(
                        shortfall(
                                SweepStep.Doubt.SHORT_ANSWERS,
                                "the answers fell short: the server made",
                                mean(
                                        outputs,
                                        sample -> sample.promptTokens() > 0
                                                        || sample.finishReason().equals("stop")
                                                ? sample.tokens()
                                                : sample.asked().outputTokens()),
                                mean(outputs, sample -> sample.asked().outputTokens())),
                        shortfall(
                                SweepStep.Doubt.SHORT_PROMPTS,
                                "the prompts fell short: the server counted",
                                mean(prompts, sample -> Math.max(sample.promptTokens(), sample.cachedTokens())),
                                mean(prompts, sample -> sample.asked().promptTokens())))
                .flatMap(Optional::stream)
                .toList();
    }

    /** @param engineHits the engine's own share of hits; NaN when it is unknown or tells nothing */
    static Optional<SweepStep.Doubt> ofCache(List<LoadStep.Sample> answered, double engineHits) {
        double prompt = mean(answered, LoadStep.Sample::promptTokens);
        double cached = mean(answered, LoadStep.Sample::cachedTokens) / prompt;
        double hits = Signal.Merge.MAX.of(engineHits, Double.isFinite(cached) ? cached : Double.NaN);
        double shared = prompt > 0
                ? mean(answered, sample -> sample.shared() * sample.promptTokens()) / prompt
                : mean(answered, LoadStep.Sample::shared);
        double template = prompt > 0 ? TEMPLATE_TOKENS / prompt : USUAL_TEMPLATE_SHARE;
        return hits > shared + SPARE_HIT_SHARE + template
                ? Optional.of(new SweepStep.Doubt(
                        "warm-cache",
                        "the cache was warm: " + Unit.RATIO.format(hits)
                                + " of the prompt tokens hit it, and the workload shares " + Unit.RATIO.format(shared)))
                : Optional.empty();
    }

    private static Optional<SweepStep.Doubt> shortfall(String id, String what, double delivered, double asked) {
        return delivered < LEAST_DELIVERED_SHARE * asked
                ? Optional.of(new SweepStep.Doubt(
                        id,
                        what + " a mean of " + Math.round(delivered) + " of the " + Math.round(asked)
                                + " tokens asked for"))
                : Optional.empty();
    }

    private static double mean(List<LoadStep.Sample> samples, ToDoubleFunction<LoadStep.Sample> figure) {
        return samples.stream().mapToDouble(figure).average().orElse(Double.NaN);
    }
}
