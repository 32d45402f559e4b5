package dev.kvetch.model.metric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FramePackingTest {
    /** Counts on both sides of each size that a packed number can have, and shares of a summary's counts. */
    private static final Arbitrary<Double> COUNTS = Arbitraries.oneOf(
            Arbitraries.of(0.0, 1.0, 127.0, 128.0, 255.0, 256.0, 32_511.0, 32_512.0, 32_767.0, 3e9, 0x1p53),
            Arbitraries.integers().between(0, 40_000).map(Integer::doubleValue),
            Arbitraries.doubles().between(0, 10).ofScale(9));

    @Provide
    Arbitrary<Histogram> histograms() {
        return COUNTS.array(double[].class)
                .ofMinSize(1)
                .ofMaxSize(300)
                .flatMap(counts -> Arbitraries.oneOf(COUNTS, Arbitraries.of(Double.NaN, -3.0))
                        .map(sum -> new Histogram(
                                IntStream.range(1, counts.length)
                                        .asDoubleStream()
                                        .toArray(),
                                counts,
                                sum)));
    }

    @Property(tries = 500)
    void aFrameAndASumOfFramesGiveHistogramsBackExactly(
            @ForAll("histograms") Histogram first, @ForAll("histograms") Histogram last) {
        Frame frame = new Frame.Builder(1000, 1)
                .add(Signal.TTFT, new Distribution(List.of(first)))
                .add(Signal.E2E, new Distribution(List.of(last)))
                .build();
        Frame twice = Frame.over(List.of(frame, frame));

        assertThat(figures(frame, Signal.TTFT)).containsExactly(figures(first));
        assertThat(figures(frame, Signal.E2E)).containsExactly(figures(last));
        assertThat(figures(twice, Signal.E2E)).containsExactly(figures(last.times(2)));
        assertThat(twice.has(Signal.ITL)).isFalse();
    }

    private static double[] figures(Frame frame, Signal signal) {
        return figures(frame.distribution(signal).parts().get(0));
    }

    private static double[] figures(Histogram histogram) {
        return DoubleStream.concat(
                        DoubleStream.of(histogram.sum()),
                        IntStream.range(0, histogram.buckets()).mapToDouble(histogram::count))
                .toArray();
    }
}
