package dev.kvetch.runtime.run;

import java.util.OptionalLong;

/** Detects when the wall clock departs from the monotonic clock, as when it is set or the machine sleeps. */
public final class ClockJumpDetector {
    static final long TOLERANCE_MILLIS = 250;
    private static final long SETTLING_MILLIS = 1000;

    private OptionalLong offset = OptionalLong.empty();
    private long jumpedAt = Long.MIN_VALUE / 2;

    /** Whether it jumped since the last call. */
    public boolean jumped(long wallMillis, long steadyMillis) {
        boolean jumped =
                offset.isPresent() && Math.abs(wallMillis - steadyMillis - offset.getAsLong()) > TOLERANCE_MILLIS;
        offset = OptionalLong.of(wallMillis - steadyMillis);
        jumpedAt = jumped ? steadyMillis : jumpedAt;
        return jumped;
    }

    /** Whether something may have been stamped before the jump that was just seen. */
    public boolean distrusts(long stamp, long wallMillis, long steadyMillis) {
        return steadyMillis - jumpedAt < SETTLING_MILLIS && Math.abs(wallMillis - stamp) > TOLERANCE_MILLIS;
    }
}
