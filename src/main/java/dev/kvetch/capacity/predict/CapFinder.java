package dev.kvetch.capacity.predict;

import dev.kvetch.model.capacity.BatchCap;
import dev.kvetch.model.metric.Frame;
import dev.kvetch.model.metric.Signal;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;

/**
 * Finds a replica's batch cap where the engine does not report it. At the cap, requests wait while the batch stays at
 * its largest size and the KV cache has room. Requests that wait for prefill do so at any size.
 */
final class CapFinder {
    private static final int KEPT = 20;
    private static final int LEAST_SCRAPES = 3;

    /** A place that has just come free is filled a step later. */
    private static final double NEAR_SHARE = 0.9;

    private static final double LEAST_NEAR_SHARE = 0.7;

    private final Deque<Double> whileWaiting = new ArrayDeque<>();
    private double peak;
    private double stated = Double.NaN;
    private boolean seen;

    void add(Frame frame) {
        if (frame.restarted()) {
            // It may have come back with another cap. What was found stands until new scrapes say otherwise.
            whileWaiting.clear();
        }
        stated = frame.value(Signal.BATCH_LIMIT);
        if (frame.high(Signal.RUNNING) > peak) {
            peak = frame.high(Signal.RUNNING);
            seen = false;
        }
        double deferred = frame.has(Signal.DEFERRED) ? frame.value(Signal.DEFERRED) : 0;
        if (!(frame.value(Signal.WAITING) - deferred >= 1 && frame.value(Signal.RUNNING) >= 1)
                || frame.value(Signal.KV_USAGE) > WorkTotals.FULL_KV_SHARE) {
            return;
        }
        whileWaiting.add(frame.value(Signal.RUNNING));
        if (whileWaiting.size() > KEPT) {
            whileWaiting.removeFirst();
        }
        // A queue that stays at one smaller size shows that the cap has been lowered.
        double level = Collections.max(whileWaiting);
        long at = whileWaiting.stream().filter(running -> running == level).count();
        long near = whileWaiting.stream()
                .filter(running -> running >= Math.min(level - 1, NEAR_SHARE * level))
                .count();
        if ((level == peak && at >= LEAST_SCRAPES && near >= LEAST_NEAR_SHARE * whileWaiting.size())
                || at >= LEAST_NEAR_SHARE * KEPT) {
            peak = level;
            seen = true;
        }
    }

    BatchCap cap() {
        if (stated >= 1) {
            return new BatchCap((int) stated, BatchCap.Source.STATED);
        }
        return new BatchCap((int) peak, seen ? BatchCap.Source.SEEN : BatchCap.Source.UNKNOWN);
    }
}
