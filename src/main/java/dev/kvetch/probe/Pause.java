package dev.kvetch.probe;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits that a Stop can cut short. */
public final class Pause {
    private static final long CHECK_EVERY_NANOS = 50_000_000;

    private Pause() {}

    public static void until(long nanos, BooleanSupplier stopped) {
        for (long left = nanos - System.nanoTime();
                left > 0 && !stopped.getAsBoolean();
                left = nanos - System.nanoTime()) {
            LockSupport.parkNanos(Math.min(left, CHECK_EVERY_NANOS));
        }
    }

    public static void seconds(double seconds, BooleanSupplier stopped) {
        until(System.nanoTime() + (long) (seconds * 1e9), stopped);
    }
}
