package dev.kvetch.sim;

import java.util.List;

/** A replica's cards, which all work alike: how long they take over a step, and what dcgm-exporter would say of each. */
final class SimulatedGpu {
    static final List<String> FIELDS = List.of(
            "DEV_SM_CLOCK",
            "DEV_GPU_TEMP",
            "DEV_POWER_USAGE",
            "DEV_POWER_MGMT_LIMIT",
            "DEV_TOTAL_ENERGY_CONSUMPTION",
            "DEV_GPU_UTIL",
            "DEV_XID_ERRORS",
            "DEV_CLOCK_THROTTLE_REASONS",
            "DEV_ECC_DBE_VOL_TOTAL",
            "DEV_FB_USED",
            "DEV_FB_FREE",
            "DEV_FB_RESERVED",
            "PROF_SM_ACTIVE",
            "PROF_PIPE_TENSOR_ACTIVE",
            "PROF_DRAM_ACTIVE",
            "PROF_PCIE_TX_BYTES",
            "PROF_PCIE_RX_BYTES");

    /** The small kernels of a step, between its large ones. */
    private static final double LAUNCH_SECONDS = 0.0015;

    private static final double DRIVER_BYTES = 0.5 * GpuModel.GIB;
    private static final double MIB = 0x1p20;
    private static final int THERMAL_SLOWDOWN = 0x20;
    private static final int IDLE = 0x1;

    final SimulatedHardware hardware;

    private final GpuModel card;
    private double reserved;
    private double leaked;
    private double busy;
    private double computing;
    private double reading;
    private double tokens;
    private double joules;
    private double temperature = 55;
    private int xid;
    private List<Double> values = List.of();

    SimulatedGpu(SimulatedHardware hardware) {
        this.hardware = hardware;
        this.card = hardware.card();
    }

    /** Takes what an engine reserves at start, and returns its share of the memory. */
    double reserve(double poolBytes) {
        reserved = Math.min(
                card.memoryBytes - DRIVER_BYTES,
                SimulatedHardware.ACTIVATION_BYTES + (hardware.model().weightBytes() + poolBytes) / hardware.cards());
        return reserved / card.memoryBytes;
    }

    void free() {
        reserved = 0;
        leaked = 0;
    }

    /** False once the memory has run out. */
    boolean leak(double bytes) {
        leaked += bytes;
        boolean fits = bytes == 0 || reserved + leaked + DRIVER_BYTES < card.memoryBytes;
        xid = fits ? xid : 43;
        return fits;
    }

    /** Whichever of compute and memory is slower sets the time of a step. */
    double run(double stepTokens, double pairs, double contextBytes, double extraReads, double clock) {
        double compute = hardware.computeSeconds(stepTokens, pairs) / clock;
        double memory = hardware.memorySeconds(contextBytes);
        double drafting = extraReads * hardware.memorySeconds(0);
        double seconds = Math.max(compute, memory / clock) + (drafting + LAUNCH_SECONDS) / clock;
        busy += seconds;
        computing += compute;
        reading += memory + drafting;
        tokens += stepTokens;
        return seconds;
    }

    /** @param spinning a hung collective keeps a kernel running, and moves no data */
    void refresh(double seconds, double clock, boolean spinning) {
        double utilisation = spinning ? 1 : Math.min(1, busy / seconds);
        double tensor = 0.6 * Math.min(1, computing / seconds);
        double dram = GpuModel.DRAM_CEILING * Math.min(1, reading / seconds);
        double watts = card.powerLimit * Math.min(1, 0.12 + 0.6 * dram + 0.5 * tensor + 0.1 * utilisation);
        joules += watts * seconds;
        temperature += (clock < 1 ? 91 - temperature : 32 + 42 * watts / card.powerLimit - temperature)
                * -Math.expm1(-seconds / 8);
        double used = Math.rint(Math.min(reserved + leaked, card.memoryBytes - DRIVER_BYTES) / MIB);
        long idle = utilisation == 0 ? IDLE : 0;
        values = List.of(
                Math.rint(card.clockMegahertz * clock),
                Math.rint(temperature),
                watts,
                card.powerLimit,
                Math.rint(joules * 1000),
                Math.rint(utilisation * 100),
                (double) xid,
                (double) (clock < 1 ? THERMAL_SLOWDOWN : idle),
                0.0,
                used,
                (card.memoryBytes - DRIVER_BYTES) / MIB - used,
                DRIVER_BYTES / MIB,
                0.8 * Math.min(1, busy / seconds),
                tensor,
                dram,
                Math.rint(2e6 + 4000 * tokens / seconds),
                Math.rint(6e6 + 9000 * tokens / seconds));
        busy = 0;
        computing = 0;
        reading = 0;
        tokens = 0;
    }

    /** In the order of {@link #FIELDS}; empty before the first refresh. */
    List<Double> values() {
        return values;
    }
}
