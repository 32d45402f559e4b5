package dev.kvetch.sim;

import java.util.Locale;

/** A GPU that serves an 8B model in 16 bits. Its speeds are data-sheet figures times a guessed efficiency. */
public enum Card {
    L40S("NVIDIA L40S", 362e12 * 0.5, 864e9, 45, 350, 2520),
    A100("NVIDIA A100-SXM4-80GB", 312e12 * 0.6, 2039e9, 80, 400, 1410),
    H100("NVIDIA H100 80GB HBM3", 989e12 * 0.5, 3350e9, 80, 700, 1980);

    static final double GIB = 0x1p30;
    static final double WEIGHT_BYTES = 16e9;
    static final double KV_BYTES_PER_TOKEN = 131_072;

    /** Memory never moves data in more than this share of its cycles. */
    static final double DRAM_CEILING = 0.85;

    private static final double FLOPS_PER_TOKEN = 16e9;
    private static final double ATTENTION_FLOPS_PER_PAIR = 524_288;

    final String modelName;
    final double memoryBytes;
    final double powerLimit;
    final double clockMegahertz;
    private final double flops;
    private final double bandwidth;

    Card(String modelName, double flops, double bandwidth, double memoryGib, double powerLimit, double clockMegahertz) {
        this.modelName = modelName;
        this.flops = flops;
        this.bandwidth = bandwidth;
        this.memoryBytes = memoryGib * GIB;
        this.powerLimit = powerLimit;
        this.clockMegahertz = clockMegahertz;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** @param pairs new tokens times the tokens that each attends to */
    double computeSeconds(double tokens, double pairs) {
        return (tokens * FLOPS_PER_TOKEN + pairs * ATTENTION_FLOPS_PER_PAIR) / flops;
    }

    /** A step reads the weights once, and every request's whole context. */
    double memorySeconds(double contextTokens) {
        return (WEIGHT_BYTES + contextTokens * KV_BYTES_PER_TOKEN) / (bandwidth * DRAM_CEILING);
    }
}
