package dev.kvetch.service.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Percentile;
import dev.kvetch.model.metric.Reading;
import dev.kvetch.model.metric.Signal;
import dev.kvetch.storage.format.SubjectV1;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * One KPI's reading, where it cannot be sent as frames.
 *
 * @param figures by its kind: a value with its low and high; a total; a count and a mean; or p50, p95 and p99, each with its bounds
 * @param observed a frame whose TTFT holds the distribution of a spread, or whose counters hold the outcomes
 */
record ReadingV1(
        @JsonProperty("kind") String kind,
        @JsonProperty("figures") List<Double> figures,
        @JsonProperty("estimated") boolean estimated,
        @JsonProperty("observed") OptionalInt observed,
        @JsonProperty("missing") Optional<SubjectV1.MissingV1> missing) {
    static ReadingV1 from(Reading reading, TablesV1.Writer tables) {
        Frame.Builder carrier = new Frame.Builder(0, 0);
        if (reading instanceof Reading.Value value) {
            return of("value", reading, OptionalInt.empty(), value.value(), value.low(), value.high());
        } else if (reading instanceof Reading.Total total) {
            return of("total", reading, OptionalInt.empty(), total.total());
        } else if (reading instanceof Reading.Mean mean) {
            return of("mean", reading, OptionalInt.empty(), mean.count(), mean.mean());
        } else if (reading instanceof Reading.Spread spread) {
            return of(
                    "spread",
                    reading,
                    OptionalInt.of(tables.frame(
                            carrier.add(Signal.TTFT, spread.observed()).build())),
                    Stream.of(spread.p50(), spread.p95(), spread.p99())
                            .flatMapToDouble(at -> DoubleStream.of(at.value(), at.low(), at.high()))
                            .toArray());
        } else if (reading instanceof Reading.Outcomes outcomes) {
            outcomes.counts().forEach(carrier::set);
            return of("outcomes", reading, OptionalInt.of(tables.frame(carrier.build())));
        }
        return new ReadingV1(
                "missing",
                List.of(),
                false,
                OptionalInt.empty(),
                Optional.of(SubjectV1.MissingV1.from((Reading.Missing) reading, tables.ids)));
    }

    /** Empty for an unknown kind. */
    Optional<Reading> toModel(TablesV1.Read tables) {
        return switch (kind) {
            case "value" -> Optional.of(new Reading.Value(figures.get(0), estimated, figures.get(1), figures.get(2)));
            case "total" -> Optional.of(new Reading.Total(figures.get(0), estimated));
            case "mean" -> Optional.of(new Reading.Mean(figures.get(0), figures.get(1), estimated));
            case "spread" ->
                Optional.of(new Reading.Spread(
                        carrier(tables).distribution(Signal.TTFT),
                        percentile(0),
                        percentile(3),
                        percentile(6),
                        estimated));
            case "outcomes" -> {
                Map<Signal, Double> counts = new EnumMap<>(Signal.class);
                Signal.ALL.stream()
                        .filter(carrier(tables)::has)
                        .forEach(outcome -> counts.put(outcome, carrier(tables).value(outcome)));
                yield Optional.of(new Reading.Outcomes(Collections.unmodifiableMap(counts)));
            }
            default -> missing.flatMap(why -> why.toModel(tables.ids()));
        };
    }

    private Frame carrier(TablesV1.Read tables) {
        return tables.frames().get(observed.orElseThrow());
    }

    private Percentile percentile(int first) {
        return new Percentile(figures.get(first), figures.get(first + 1), figures.get(first + 2));
    }

    private static ReadingV1 of(String kind, Reading reading, OptionalInt observed, double... figures) {
        return new ReadingV1(
                kind, DoubleStream.of(figures).boxed().toList(), reading.estimated(), observed, Optional.empty());
    }
}
