package dev.kvetch.storage.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.kvetch.model.metric.Distribution;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Histogram;
import dev.kvetch.model.metric.Signal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A frame as JSON holds it. A signal that this release does not know is skipped.
 *
 * @param ranges the lowest, mean and highest value of each gauge that moved within the frame
 */
public record FrameV1(
        @JsonProperty("time") long time,
        @JsonProperty("seconds") double seconds,
        @JsonProperty("restarted") boolean restarted,
        @JsonProperty("values") Map<String, Double> values,
        @JsonProperty("ranges") Map<String, List<Double>> ranges,
        @JsonProperty("distributions") Map<String, List<Part>> distributions) {
    record Part(
            @JsonProperty("bounds") List<Double> bounds,
            @JsonProperty("counts") List<Double> counts,
            @JsonProperty("sum") double sum) {}

    public static FrameV1 from(Frame frame, IdMapper ids) {
        FrameV1 stored = new FrameV1(
                frame.time(), frame.seconds(), frame.restarted(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
        for (Signal signal : Signal.ALL.stream().filter(frame::has).toList()) {
            String id = ids.id(IdTable.SIGNAL, signal);
            if (signal.kind() == Signal.Kind.DISTRIBUTION) {
                stored.distributions.put(
                        id,
                        frame.distribution(signal).parts().stream()
                                .map(part -> new Part(
                                        IntStream.range(0, part.buckets() - 1)
                                                .mapToObj(part::high)
                                                .toList(),
                                        IntStream.range(0, part.buckets())
                                                .mapToObj(part::count)
                                                .toList(),
                                        part.sum()))
                                .toList());
            } else {
                stored.values.put(id, frame.value(signal));
                if (frame.high(signal) > frame.low(signal)) {
                    stored.ranges.put(id, List.of(frame.low(signal), frame.mean(signal), frame.high(signal)));
                }
            }
        }
        return stored;
    }

    /** @throws IllegalArgumentException when its parts do not fit together */
    public Frame frame() {
        Frame.Builder frame = new Frame.Builder(time, Math.max(0, seconds)).restarted(restarted);
        for (Signal signal : Signal.ALL) {
            String id = IdTable.SIGNAL.id(signal);
            if (signal.kind() == Signal.Kind.DISTRIBUTION) {
                Optional.ofNullable(distributions.get(id))
                        .ifPresent(parts -> frame.add(
                                signal,
                                parts.stream()
                                        .map(part -> Distribution.of(
                                                new Histogram(array(part.bounds()), array(part.counts()), part.sum())))
                                        .reduce(Distribution.EMPTY, Distribution::plus)));
            } else {
                frame.set(signal, requireNonNullElse(values.get(id), Double.NaN));
                Optional.ofNullable(ranges.get(id))
                        .map(FrameV1::array)
                        .filter(range -> range.length == 3)
                        .ifPresent(range -> frame.range(signal, range[0], range[1], range[2]));
            }
        }
        return frame.build();
    }

    private static double[] array(List<Double> numbers) {
        return numbers.stream()
                .mapToDouble(number -> requireNonNullElse(number, Double.NaN))
                .toArray();
    }
}
