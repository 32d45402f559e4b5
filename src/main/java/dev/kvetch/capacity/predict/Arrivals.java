package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.LengthSpread;
import dev.kvetch.model.capacity.RequestMix;
import java.util.stream.IntStream;
import org.hipparchus.random.RandomDataGenerator;

/**
 * A fixed sequence of requests, the same for every cost and rate. Two runs then differ by what was changed, and not by
 * luck. Each round of lengths holds every length once, so that even a short run has the right means. Not thread-safe.
 */
final class Arrivals {
    private static final int LENGTH = 65_536;

    private final RandomDataGenerator random = new RandomDataGenerator(1);
    private final double burstiness;
    /** Drawn only as far as they are needed, since most runs use a few thousand. */
    private final double[] gaps = new double[LENGTH];

    private int drawn;
    private final double[] fresh;
    private final double[] outputs;

    Arrivals(RequestMix mix) {
        this.burstiness = mix.burstiness();
        this.fresh = lengths(mix.fresh(), random);
        this.outputs = lengths(mix.output(), random);
    }

    /** What the gaps before so many requests add up to. Their mean is about 1. */
    double gaps(int first, int count) {
        return IntStream.range(first, first + count).mapToDouble(this::gap).sum();
    }

    double gap(int request) {
        for (; drawn <= request % LENGTH; drawn++) {
            gaps[drawn] = random.nextGamma(1 / burstiness, burstiness);
        }
        return gaps[request % LENGTH];
    }

    double fresh(int request) {
        return fresh[request % LENGTH];
    }

    double output(int request) {
        return outputs[request % LENGTH];
    }

    private static double[] lengths(LengthSpread spread, RandomDataGenerator random) {
        int size = spread.shape().size();
        int[] round = {};
        double[] lengths = new double[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            if (i % size == 0) {
                round = random.nextPermutation(size, size);
            }
            // No length is under 1, so with a mean of 1 none is over it.
            lengths[i] = spread.mean() <= 1
                    ? 1
                    : Math.max(1, spread.mean() * spread.shape().get(round[i % size]));
        }
        return lengths;
    }
}
