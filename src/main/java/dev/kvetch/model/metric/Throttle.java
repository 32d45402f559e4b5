package dev.kvetch.model.metric;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;

/** The reasons for which a GPU lowers its clock under load. Idling and clock settings are not among them. */
public enum Throttle {
    POWER_CAP(0x4, "power cap"),
    HARDWARE_SLOWDOWN(0x8, "hardware slowdown"),
    SYNC_BOOST(0x10, "held back by a slower GPU"),
    SOFTWARE_THERMAL(0x20, "too hot"),
    HARDWARE_THERMAL(0x40, "thermal cut"),
    POWER_BRAKE(0x80, "power brake");

    private final long bit;
    private final String words;

    Throttle(long bit, String words) {
        this.bit = bit;
        this.words = words;
    }

    public static List<Throttle> in(long mask) {
        return Arrays.stream(values())
                .filter(reason -> (mask & reason.bit) != 0)
                .toList();
    }

    /** The mask without its harmless bits: an idle GPU reports 1. */
    public static long slowing(long mask) {
        return in(mask).stream().mapToLong(reason -> reason.bit).sum();
    }

    /** {@link #slowing} in PromQL, which has no bitwise operators. The reasons' bits lie side by side. */
    public static String slowingPromql(String mask) {
        return "(floor(" + mask + " / " + POWER_CAP.bit + ") % " + (1 << values().length) + " * " + POWER_CAP.bit + ")";
    }

    /** A GPU under heavy load sits at its power cap by design; any other reason is a fault. */
    public static boolean serious(long mask) {
        return (slowing(mask) & ~POWER_CAP.bit) != 0;
    }

    public static String describe(long mask) {
        List<Throttle> reasons = in(mask);
        return reasons.isEmpty()
                ? "none"
                : reasons.stream().map(reason -> reason.words).collect(joining(", "));
    }
}
