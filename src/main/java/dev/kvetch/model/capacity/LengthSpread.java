package dev.kvetch.model.capacity;

import java.util.List;

/**
 * The lengths of prompts or answers.
 *
 * @param mean in tokens; NaN when the engine does not tell
 * @param shape equally likely lengths, each as a multiple of the mean, ascending
 */
public record LengthSpread(double mean, List<Double> shape) {
    /** The standard deviation over the mean. */
    public double variation() {
        return Math.sqrt(Math.max(0, meanSquare() - 1));
    }

    /** Of answers: how many tokens a running request has made so far, on average. Long answers run for longer. */
    public double meanProgress() {
        return mean * meanSquare() / 2;
    }

    public LengthSpread withMean(double other) {
        return new LengthSpread(other, shape);
    }

    private double meanSquare() {
        return shape.stream().mapToDouble(length -> length * length).average().orElse(1);
    }
}
