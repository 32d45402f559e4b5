package dev.kvetch.sim;

import java.util.function.LongSupplier;

/**
 * A scenario's clock, which can be paused, slowed and sped up. While a real request is being answered it keeps real
 * time, because a probe measures with a real clock. Thread-safe.
 */
public final class ScenarioClock {
    private static final double RUSH = 12;

    private final LongSupplier nanos;
    private double time;
    private long read;
    private double speed = 1;
    private boolean paused;
    private double stopAt = Double.POSITIVE_INFINITY;
    private double rushUntil = Double.NEGATIVE_INFINITY;
    private int requests;

    public ScenarioClock(double start) {
        this(start, System::nanoTime);
    }

    ScenarioClock(double start, LongSupplier nanos) {
        this.nanos = nanos;
        this.time = start;
        this.read = nanos.getAsLong();
    }

    /** In the scenario's seconds. */
    public synchronized double now() {
        long later = nanos.getAsLong();
        double passed = (later - read) / 1e9;
        read = later;
        double rushed = rate() == RUSH ? Math.min(passed, (rushUntil - time) / RUSH) : 0;
        double next = time + Math.max(0, rushed) * RUSH + (passed - Math.max(0, rushed)) * usualRate();
        time = requests > 0 ? next : Math.min(next, Math.max(time, stopAt));
        return time;
    }

    /** The scenario's seconds for each real one, just now. */
    public synchronized double rate() {
        return requests <= 0 && !paused && time < rushUntil - 1e-6 ? RUSH : usualRate();
    }

    private double usualRate() {
        if (requests > 0) {
            return 1;
        }
        return paused || time >= stopAt - 1e-6 ? 0 : speed;
    }

    public synchronized double speed() {
        return speed;
    }

    public synchronized boolean paused() {
        return paused || now() >= stopAt - 1e-6;
    }

    public synchronized boolean rushing() {
        return now() < rushUntil - 1e-6;
    }

    public synchronized void pause(boolean pause) {
        now();
        paused = pause;
        stopAt = pause || time < stopAt - 1e-6 ? stopAt : Double.POSITIVE_INFINITY;
    }

    /** @param rushed the scenario's seconds that are hurried through first */
    public synchronized void run(double newSpeed, double rushed) {
        rushUntil = now() + rushed;
        speed = newSpeed;
        paused = false;
        stopAt = Double.POSITIVE_INFINITY;
    }

    /**
     * Hurries, runs on, and then stands still. It stops just after a whole second, at which scrapes are taken.
     *
     * @param running the scenario's seconds at the new speed
     */
    public synchronized void runThenHold(double newSpeed, double rushed, double running) {
        run(newSpeed, 0);
        rushUntil = Math.ceil(time + rushed - 0.02) + 0.01;
        stopAt = rushUntil + running;
    }

    /** @param change 1 when a request or a sweep begins, and -1 when it ends */
    public synchronized void requests(int change) {
        now();
        requests += change;
    }
}
