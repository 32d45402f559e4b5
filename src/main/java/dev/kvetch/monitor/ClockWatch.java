package dev.kvetch.monitor;

import java.util.OptionalLong;

/** Notices when the time of day parts from the steady clock, as when it is set or the machine sleeps. */
final class ClockWatch {
    static final long TOLERANCE_MILLIS = 250;
    private static final long SETTLING_MILLIS = 1000;

    private OptionalLong offset = OptionalLong.empty();
    private long jumpedAt = Long.MIN_VALUE / 2;

    /** Whether it jumped since the last call. */
    boolean jumped(long wallMillis, long steadyMillis) {
        boolean jumped =
                offset.isPresent() && Math.abs(wallMillis - steadyMillis - offset.getAsLong()) > TOLERANCE_MILLIS;
        offset = OptionalLong.of(wallMillis - steadyMillis);
        jumpedAt = jumped ? steadyMillis : jumpedAt;
        return jumped;
    }

    /** Whether something may have been stamped before the jump that was just seen. */
    boolean distrusts(long stamp, long wallMillis, long steadyMillis) {
        return steadyMillis - jumpedAt < SETTLING_MILLIS && Math.abs(wallMillis - stamp) > TOLERANCE_MILLIS;
    }
}
