package dev.kvetch.sim;

import java.util.Locale;

/** A GPU. Its speeds are data-sheet figures times a guessed efficiency. */
public enum GpuModel {
    L4("NVIDIA L4", 121e12 * 0.5, 300e9 * 0.85, 22.5, 72, 2040),
    L40S("NVIDIA L40S", 362e12 * 0.48, 864e9 * 0.85, 45, 350, 2520),
    A100_40GB("NVIDIA A100-SXM4-40GB", 312e12 * 0.6, 1555e9 * 0.8, 40, 400, 1410),
    A100("NVIDIA A100-SXM4-80GB", 312e12 * 0.6, 2039e9 * 0.8, 80, 400, 1410),
    H100("NVIDIA H100 80GB HBM3", 989e12 * 0.5, 3350e9 * 0.8, 80, 700, 1980),
    H200("NVIDIA H200", 989e12 * 0.5, 4800e9 * 0.8, 140, 700, 1980);

    static final double GIB = 0x1p30;

    /** Memory never moves data in more than this share of its cycles. */
    static final double DRAM_CEILING = 0.85;

    final String modelName;
    final double flops;
    final double bandwidth;
    final double memoryBytes;
    final double powerLimit;
    final double clockMegahertz;

    GpuModel(
            String modelName,
            double flops,
            double bandwidth,
            double memoryGib,
            double powerLimit,
            double clockMegahertz) {
        this.modelName = modelName;
        this.flops = flops;
        this.bandwidth = bandwidth;
        this.memoryBytes = memoryGib * GIB;
        this.powerLimit = powerLimit;
        this.clockMegahertz = clockMegahertz;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String label() {
        return name().replace('_', ' ');
    }
}
