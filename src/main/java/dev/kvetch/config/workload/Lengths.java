package dev.kvetch.config.workload;

import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Quantiles;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A spread of lengths in tokens.
 *
 * @param values equally likely, ascending
 * @param words such as "200 to 2000"
 */
public record Lengths(List<Integer> values, String words) {
    /** Enough to hold a p99. */
    private static final int VALUES = 200;

    private static final Pattern RANGE = Pattern.compile("(.+?)(?:\\.\\.|-|–| to )(.+)");
    private static final Pattern DEVIATION = Pattern.compile("(.+?)(?:~|±|\\+/?-)(.+)");

    public static Lengths fixed(int tokens) {
        return new Lengths(List.of(tokens), String.valueOf(tokens));
    }

    /** Reads "512"; "200..2000", spread evenly; and "1000~600", log-normal with that mean and standard deviation. */
    public static Lengths parse(String text, int most) {
        Matcher deviation = DEVIATION.matcher(text.strip());
        if (deviation.matches()) {
            double mean = Quantities.whole(deviation.group(1), 1, most);
            double spread = Quantities.whole(deviation.group(2), 0, most);
            double sigma = Math.sqrt(Math.log1p(spread * spread / (mean * mean)));
            return new Lengths(
                    withMean(share -> Math.exp(sigma * normal(share)), mean, most),
                    Math.round(mean) + " ± " + Math.round(spread));
        }
        Matcher range = RANGE.matcher(text.strip());
        if (range.matches()) {
            int low = Quantities.whole(range.group(1), 1, most);
            int high = Quantities.whole(range.group(2), low, most);
            return new Lengths(
                    shares().mapToObj(share -> low + (int) (share * (high - low + 1)))
                            .toList(),
                    low + " to " + high);
        }
        return fixed(Quantities.whole(text, 1, most));
    }

    /** The shape of an engine's buckets, with its exact mean. An engine that gives only a mean gives one length. */
    static Lengths seen(Distribution observed, int most) {
        if (observed.bucketed().count() == 0) {
            return fixed(within(observed.mean(), most));
        }
        Quantiles quantiles = new Quantiles(observed.bucketed(), Quantiles.Method.FITTED);
        Lengths found = new Lengths(withMean(share -> quantiles.at(share).value(), observed.mean(), most), "");
        return new Lengths(found.values, "a mean of " + Math.round(found.mean()) + " (p95 " + found.at(0.95) + ")");
    }

    /** @param share from 0 up to 1 */
    public int at(double share) {
        return values.get(Math.min(values.size() - 1, (int) (share * values.size())));
    }

    public double mean() {
        return values.stream().mapToInt(Integer::intValue).average().orElseThrow();
    }

    private static List<Integer> withMean(DoubleUnaryOperator shape, double mean, int most) {
        double[] raw = shares().map(shape).toArray();
        double scale = mean / Arrays.stream(raw).average().orElseThrow();
        return Arrays.stream(raw)
                .mapToObj(value -> within(Double.isFinite(scale) ? value * scale : value, most))
                .toList();
    }

    private static DoubleStream shares() {
        return IntStream.range(0, VALUES).mapToDouble(i -> (i + 0.5) / VALUES);
    }

    private static int within(double tokens, int most) {
        return (int) Math.max(1, Math.min(most, Math.round(tokens)));
    }

    /** Tukey's approximation of the normal distribution's quantiles, which is good to 1% here. */
    private static double normal(double share) {
        return 4.91 * (Math.pow(share, 0.14) - Math.pow(1 - share, 0.14));
    }
}
