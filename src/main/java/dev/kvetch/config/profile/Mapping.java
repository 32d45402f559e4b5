package dev.kvetch.config.profile;

import dev.kvetch.model.metric.Recorded;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One way to get a signal from a scrape. A profile lists several, and the first whose series are there is used.
 *
 * @param ignored values that mean "no data"
 * @param onlyIf one of these series must be there, if any is named
 * @param unless none of these may be there
 * @param orNext in a scrape in which it counts nothing, the next mapping is used
 * @param appearsOnUse the engine writes the series only once it has something to count
 * @param allRanks each data-parallel rank repeats the total of them all
 * @param rise its series are counters, and a GPU's level is worked out from what they rose by over the window
 */
public record Mapping(
        Source source,
        Optional<Recorded> recorded,
        boolean estimated,
        String note,
        Set<Double> ignored,
        List<Selector> onlyIf,
        List<Selector> unless,
        boolean appearsOnUse,
        boolean orNext,
        boolean allRanks,
        boolean rise) {

    public sealed interface Source {
        Stream<Selector> selectors();
    }

    public record Value(Expression expression) implements Source {
        @Override
        public Stream<Selector> selectors() {
            return expression.selectors();
        }
    }

    /** {@code scale} turns the histogram's unit into ours. */
    public record Buckets(Selector family, double scale) implements Source {
        @Override
        public Stream<Selector> selectors() {
            return Stream.of("_bucket", "_sum", "_count").map(family::withSuffix);
        }
    }

    public record SumAndCount(Expression sum, Expression count) implements Source {
        @Override
        public Stream<Selector> selectors() {
            return Stream.concat(sum.selectors(), count.selectors());
        }
    }

    Stream<Selector> selectors() {
        return Stream.of(source.selectors(), onlyIf.stream(), unless.stream()).flatMap(Function.identity());
    }
}
