package dev.kvetch.model.result;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** The mean lengths of the requests that succeeded, in tokens, beside those that were asked for. NaN is "unknown". */
public record Delivered(double promptAsked, double prompt, double outputAsked, double output) {
    /** Beyond what a chat template adds. */
    private static final double LONG_FACTOR = 1.25;

    private static final double TEMPLATE_TOKENS = 48;

    /** As they do with a tokeniser that splits the generated words. */
    public boolean promptsRanLong() {
        return prompt > LONG_FACTOR * promptAsked + TEMPLATE_TOKENS;
    }

    public static Delivered of(List<SweepRequest> requests) {
        List<SweepRequest> answered = requests.stream().filter(SweepRequest::ok).toList();
        Function<ToDoubleFunction<SweepRequest>, Double> mean =
                figure -> answered.stream().mapToDouble(figure).average().orElse(Double.NaN);
        return new Delivered(
                mean.apply(request -> request.asked().promptTokens()),
                mean.apply(SweepRequest::promptTokens),
                mean.apply(request -> request.asked().outputTokens()),
                mean.apply(SweepRequest::outputTokens));
    }
}
