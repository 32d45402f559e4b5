package dev.kvetch.sim;

/** One data-parallel part of a replica: its cards, and its own view of the settings. Most replicas have one. */
final class Rank {
    final SimulatedGpu gpu;

    private final int replica;
    private final int number;
    private final double[] settings = new double[Knob.values().length];

    Rank(int replica, int number, SimulatedHardware hardware) {
        this.replica = replica;
        this.number = number;
        this.gpu = new SimulatedGpu(hardware);
    }

    double get(Knob knob) {
        return settings[knob.ordinal()];
    }

    void read(Settings from, double time) {
        for (Knob knob : Knob.values()) {
            settings[knob.ordinal()] = from.get(knob, replica, number, time);
        }
    }

    /** @param seconds since the exporter last read its cards */
    void refreshGpu(double seconds) {
        gpu.refresh(seconds, get(Knob.CLOCK), get(Knob.STALLED) > 0);
    }
}
