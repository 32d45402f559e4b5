package dev.kvetch.config.site;

import dev.kvetch.config.file.ConfigException;
import dev.kvetch.config.file.Quantities;
import dev.kvetch.model.capacity.Pool;
import dev.kvetch.model.capacity.Question;
import dev.kvetch.model.capacity.ReplicaModel;
import dev.kvetch.model.capacity.RequestMix;
import dev.kvetch.model.metric.Unit;
import dev.kvetch.model.text.Text;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;

/** Reads the parts of a what-if as people type them, on the command line or in a form. */
public final class QuestionFields {
    private static final int MOST_TOKENS = 10_000_000;

    private QuestionFields() {}

    /** Requests a second, such as "4.5" or "4.5/s"; or "2x", for so many times the rate that was seen. */
    private static double rate(String text, double seen) {
        return amount(text.strip().replaceFirst("(?i)\\s*/\\s*s$", ""), seen, 0.0001, 1_000_000);
    }

    /** A mean, or "2x" for so many times the one that was seen. */
    private static double tokens(String text, double seen) {
        return amount(text.strip(), seen, 1, MOST_TOKENS);
    }

    /** A number, or "-2" or "+2" for so many fewer or more than there are. */
    private static int replicas(String text, int seen) {
        String plain = text.strip();
        if (!plain.matches("[+-].*")) {
            return Quantities.whole(plain, 1, 100_000);
        }
        int count = seen + (plain.startsWith("-") ? -1 : 1) * Quantities.whole(plain.substring(1), 0, 100_000);
        if (count < 1) {
            throw new ConfigException("that leaves none of the " + Text.count(seen, "replica"));
        }
        return count;
    }

    private static double amount(String text, double seen, double least, double most) {
        boolean relative = text.matches("(?is).*[x×]");
        if (relative && !(seen > 0)) {
            throw new ConfigException("none was seen, so give a number in place of \"" + Text.line(text, 40) + "\"");
        }
        double value =
                relative ? seen * Quantities.number(text.substring(0, text.length() - 1)) : Quantities.number(text);
        if (value < least || value > most) {
            throw new ConfigException("\"" + Text.line(text, 40) + "\" is not between "
                    + Quantities.format(Unit.COUNT, least) + " and " + Quantities.format(Unit.COUNT, most));
        }
        return value;
    }

    /**
     * @param typed gives the text of each field by its name, such as "prompt-tokens"; empty when it is left as seen
     * @param naming gives what a mistake calls the field
     */
    public static Question read(Pool pool, Function<String, Optional<String>> typed, UnaryOperator<String> naming) {
        Optional<RequestMix> seen = pool.learnt().map(ReplicaModel::mix);
        BiFunction<String, ToDoubleFunction<String>, DoubleStream> field = (name, parser) -> {
            try {
                return typed.apply(name)
                        .map(text -> DoubleStream.of(parser.applyAsDouble(text)))
                        .orElse(DoubleStream.empty());
            } catch (ConfigException wrong) {
                throw new ConfigException(naming.apply(name) + ": " + wrong.getMessage(), wrong);
            }
        };
        return new Question(
                field.apply("rate", text -> rate(text, pool.rate())).findFirst(),
                field.apply(
                                "prompt-tokens",
                                text -> tokens(
                                        text, seen.map(RequestMix::promptTokens).orElse(Double.NaN)))
                        .findFirst(),
                field.apply(
                                "output-tokens",
                                text -> tokens(
                                        text,
                                        seen.map(mix -> mix.output().mean()).orElse(Double.NaN)))
                        .findFirst(),
                field.apply("hit-rate", Quantities::ratio).findFirst(),
                field.apply("replicas", text -> replicas(text, pool.replicas()))
                        .mapToInt(count -> (int) count)
                        .findFirst(),
                field.apply("max-batch", Declared::parseMaxBatch)
                        .mapToInt(cap -> (int) cap)
                        .findFirst());
    }
}
